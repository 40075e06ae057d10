import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { eventually } from './wbt.js';

/** An X display with a window manager, and its keyboard. */
export async function startScreen() {
  // With no socket in /tmp, the servers of other test files do not take this display for the desktop.
  const server = spawn('Xvfb', '-displayfd 1 -nolisten tcp -nolisten unix -screen 0 1400x1100x24'.split(' '));
  const env = { ...process.env, DISPLAY: `:${String(await once(server.stdout, 'data')).trim()}` };
  const manager = spawn('openbox', ['--sm-disable'], { env, stdio: 'ignore' });
  const xdotool = async (...args) => (await promisify(execFile)('xdotool', args, { env })).stdout.trim();
  await eventually(() => xdotool('get_num_desktops').catch(() => false));

  /** Types in whatever has the focus, until the function that it returns is called. That gives all that was typed. */
  function keepTyping() {
    let typed = '';
    let isTyping = true;
    const typing = (async () => {
      for (let round = 0; isTyping; round += 1) {
        const words = `word${round} `;
        await xdotool('type', '--delay', '60', words);
        typed += words;
      }
    })();
    return async () => {
      isTyping = false;
      await typing;
      return typed;
    };
  }

  function stop() {
    manager.kill();
    server.kill();
  }

  return { display: env.DISPLAY, xdotool, keepTyping, stop };
}
