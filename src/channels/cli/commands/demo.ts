import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stdioEntry } from '../../../access/mcp-clients.js';
import { homeAt } from '../../../base/home.js';
import { readSettings, writeSetting } from '../../../base/settings.js';
import { harmless } from '../../../base/text.js';
import { ServerClient } from '../../../client/server-client.js';
import type { Commands } from '../context.js';
import { show, wantsJson } from '../output.js';
import { stopServer } from './server.js';

export const demoCommand: Commands = (program, context) => {
  program
    .command('demo')
    .description('watch a WBT being taught and run on a practice site; it leaves nothing behind')
    .action(async () => {
      const { playDemo } = await import('../demo.js');
      const { browser, window } = readSettings(context.home);
      const home = homeAt(mkdtempSync(join(tmpdir(), 'wbt-demo-')));
      writeSetting(home, 'browser', browser);
      writeSetting(home, 'window', window);
      // The demo's server must take neither the owner's port nor a place in their keyring.
      Object.assign(process.env, { WBT_PORT: '0', WBT_KEY_STORE: 'file', WBT_PUBLIC_URL: '' });
      const cleanUp = async (): Promise<void> => {
        await stopServer(home);
        rmSync(home.root, { recursive: true, force: true });
      };
      process.once('SIGINT', () => cleanUp().finally(() => process.exit(130)));
      try {
        const owner = new ServerClient(home, 'owner');
        await owner.server();
        const result = await playDemo(stdioEntry(home), owner, (line) => wantsJson || console.log(harmless(line)));
        show(
          result,
          '\nThat is all there is to it. To teach a chore of your own, connect your assistant with "wbt setup".',
        );
      } finally {
        await cleanUp();
      }
    });
};
