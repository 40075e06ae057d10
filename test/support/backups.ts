import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Decrypter } from 'age-encryption';
import { packageFile } from '../../dist/base/installation.js';
import { runProgram } from './wbt.js';

export const PASSPHRASE = 'marked crème brûlée 4 two';

/** Runs `wbt backup` or `wbt restore`, and gives its JSON with the exit status. */
export async function withPassphrase(wbt, args, passphrase = PASSPHRASE) {
  const { code, stdout } = await wbt.cli([...args, '--json'], { input: `${passphrase}\n` });
  return { code, ...JSON.parse(stdout) };
}

/** The file of format 1 that is inside an encrypted backup, as the docs say to get it. */
export async function decrypted(path) {
  const whole = readFileSync(path);
  const decrypter = new Decrypter();
  decrypter.addPassphrase(PASSPHRASE);
  const inner = `${path}.gz`;
  writeFileSync(inner, await decrypter.decrypt(whole.subarray(whole.indexOf('\n') + 1)));
  return inner;
}

export function linesOf(path) {
  return gunzipSync(readFileSync(path)).toString().trimEnd().split('\n');
}

/** A backup with other lines, and a checksum that fits them. */
export function rewritten(path, change) {
  const lines = linesOf(path);
  const { end } = JSON.parse(lines.pop());
  const text = change(`${lines.join('\n')}\n`);
  const sha256 = createHash('sha256').update(text).digest('hex');
  return gzipSync(`${text}${JSON.stringify({ end: { ...end, sha256 } })}\n`);
}

/** Every file in a folder, with a digest of its content. */
export function contentsOf(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const digest = (name) =>
    createHash('sha1')
      .update(readFileSync(join(folder, name)))
      .digest('hex');
  return Object.fromEntries(
    names.filter((name) => statSync(join(folder, name)).isFile()).map((name) => [name, digest(name)]),
  );
}

/** This build as a later release, with one more migration. Gives a function that uses a home with it. */
export function laterVersion(scratch, version, migration) {
  const root = mkdtempSync(join(scratch, 'later-'));
  for (const name of ['dist', 'migrations', 'package.json'])
    cpSync(packageFile(name), join(root, name), { recursive: true });
  symlinkSync(packageFile('node_modules'), join(root, 'node_modules'));
  const edit = (name, change) =>
    writeFileSync(join(root, name), JSON.stringify(change(JSON.parse(readFileSync(join(root, name), 'utf8')))));
  edit('package.json', (manifest) => ({ ...manifest, version }));
  edit('migrations/meta/_journal.json', ({ entries }) => ({
    entries: [...entries, { tag: 'later', when: Date.now() }],
  }));
  writeFileSync(join(root, 'migrations/later.sql'), migration);
  return (wbt) =>
    Object.assign(Object.create(wbt), {
      cli: (args, options) =>
        runProgram(process.execPath, [join(root, 'dist/wbt.js'), ...args], {
          cwd: wbt.folder,
          env: { ...process.env, ...wbt.env },
          ...options,
        }),
    });
}
