import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { ENTRY_FILE } from '../../dist/base/installation.js';
import { eventually } from './wbt.js';

/** Runs a command on a terminal, which util-linux's `script` provides. */
export function atTerminal(wbt, ...args) {
  const words = [process.execPath, ENTRY_FILE, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const child = spawn('script', ['-qec', `stty cols 200 rows 50; exec ${words.join(' ')}`, '/dev/null'], {
    cwd: wbt.folder,
    env: { ...process.env, ...wbt.env },
  });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    output += chunk;
  });
  const screen = () => stripVTControlCharacters(output);
  return {
    type: (keys) => child.stdin.write(keys),
    shows: (pattern) =>
      eventually(() => pattern.exec(screen())).catch(() => {
        throw new Error(`No ${pattern} in:\n${screen()}`);
      }),
    ended: async () => ({ code: (await closed)[0], screen: screen() }),
  };
}
