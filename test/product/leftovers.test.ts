import { test } from 'vitest';
import { isAlive } from '../../dist/base/processes.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { getStuck } from '../support/stuck-page.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ needsFullBrowser: true });
const site = await useSite(startSite());

test.each(['SIGTERM', 'SIGKILL'])(
  '%s to the server leaves no process of a browser whose page is stuck',
  async (signal) => {
    const isBrowserGone = await getStuck(wbt, site, () => wbt.server.pid);
    const { pid } = wbt.server;
    process.kill(pid, signal);
    await eventually(() => isBrowserGone() && !isAlive(pid));
  },
);
