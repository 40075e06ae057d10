import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../checkout.js';

export const GENERATED_NOTE = 'Written by `npm run docs` from the code; do not edit it.';

export function code(text) {
  return `\`${text}\``;
}

export function table(head, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', '<br>')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** A row for each key of an object's JSON Schema. */
export function keyRows({ properties, required = [] }, typeOf, meaningOf) {
  return Object.entries(properties).map(([key, schema]) => [
    `${code(key)}${required.includes(key) ? ' (required)' : ''}`,
    typeOf(schema, key),
    meaningOf(schema, key),
  ]);
}

/** The page as the linter wants it. */
export function formatted(path, page) {
  const biome = join(root, 'node_modules', '@biomejs', 'biome', 'bin', 'biome');
  const options = { input: page, cwd: root, encoding: 'utf8' };
  return execFileSync(process.execPath, [biome, 'format', `--stdin-file-path=${path}`], options);
}
