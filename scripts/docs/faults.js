// Finds what the pages say that is no longer so: links, paths, commands, flags, error texts and error codes.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildProgram } from '../../dist/channels/cli/program.js';
import { root } from '../checkout.js';

const ARCHITECTURE = 'docs/architecture.md';
const TROUBLESHOOTING = 'docs/troubleshooting.md';
const FENCED = /^```.*?^```/gms;

function read(name) {
  return readFileSync(join(root, name), 'utf8');
}

function filesIn(folder, ending) {
  const names = readdirSync(join(root, folder), { recursive: true }).filter((name) => ending.test(name));
  return names.map((name) => `${folder}/${name}`);
}

function captured(text, pattern) {
  return [...text.matchAll(pattern)].map(([, part]) => part);
}

function anchorsOf(name) {
  const headings = captured(read(name).replace(FENCED, ''), /^#+ (.*)/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );
}

function deadLinks(name) {
  const isDead = (link) => {
    const [path, anchor] = link.split('#');
    const file = path ? join(dirname(name), path) : name;
    return !existsSync(join(root, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  };
  const links = captured(read(name), /\]\((?!https?:)([^)]+)\)/g);
  return links.filter(isDead).map((link) => `${name}: the link ${link} leads nowhere.`);
}

function isKnown(program, line) {
  const words = line.split(/\s+/).slice(1);
  let command = program;
  while (command.commands.length > 0 && /^[a-z][a-z-]*$/.test(words[0] ?? '')) {
    const word = words.shift();
    command = command.commands.find((child) => child.name() === word);
    if (!command) return false;
  }
  const flags = ['--help', ...[...program.options, ...command.options].map(({ long }) => long)];
  return captured(words.join(' '), /(?<![\w-])(--[a-z][a-z-]*)/g).every((flag) => flags.includes(flag));
}

function unknownCommands(name, program) {
  const text = read(name);
  const inBlocks = captured(text.match(FENCED)?.join('\n') ?? '', /(?:^|&& |^\S+=\S+ )(wbt [^#&|\n]*)/gm);
  const lines = [...inBlocks, ...captured(text, /`(wbt [^`]*)`/g)];
  return lines.filter((line) => !isKnown(program, line)).map((line) => `${name}: there is no "${line.trim()}".`);
}

/** In a heading, … stands for a part that varies. The fixed parts must stand in one line of the source, in order. */
function lostErrorTexts() {
  const lines = filesIn('src', /\.tsx?$/).flatMap((name) => read(name).split('\n'));
  const isInSource = (heading) => {
    const pattern = new RegExp(heading.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ ?… ?/g, '.*'));
    return lines.some((line) => pattern.test(line));
  };
  const lost = captured(read(TROUBLESHOOTING), /^### (.*)/gm).filter((heading) => !isInSource(heading));
  return lost.map((heading) => `${TROUBLESHOOTING}: the source no longer says "${heading}"`);
}

function unexplainedCodes() {
  const [union] = captured(read('src/base/errors.ts'), /type ErrorCode =([^;]*);/g);
  const missing = captured(union, /'(\w+)'/g).filter((code) => !read(TROUBLESHOOTING).includes(`\`${code}\``));
  return missing.map((code) => `${TROUBLESHOOTING}: the error code ${code} is missing.`);
}

function lostPaths() {
  const paths = captured(read(ARCHITECTURE), /`([a-z]+\/[\w./-]*)`/g).filter((path) => path !== 'src/');
  const lost = paths.filter((path) => !existsSync(join(root, 'src', path)));
  return lost.map((path) => `${ARCHITECTURE}: there is no src/${path}.`);
}

export function faultsOfPages() {
  const program = buildProgram({});
  const pages = filesIn('docs', /\.md$/);
  const unlisted = pages.filter((name) => !read('README.md').includes(`(${name})`));
  return [
    ...['README.md', 'CONTRIBUTING.md', ...pages].flatMap((name) => [
      ...deadLinks(name),
      ...unknownCommands(name, program),
    ]),
    ...unlisted.map((name) => `README.md does not list ${name}.`),
    ...lostPaths(),
    ...lostErrorTexts(),
    ...unexplainedCodes(),
  ];
}
