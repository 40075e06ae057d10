import { test } from 'vitest';
import { useSite, useWbt } from '../support/fixtures.js';
import { startSite } from '../support/site.js';
import { getStuck } from '../support/stuck-page.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ needsFullBrowser: true });
const site = await useSite(startSite());

test.each(['SIGTERM', 'SIGKILL'])(
  '%s to a worker leaves no process of a browser whose page is stuck',
  async (signal) => {
    const worker = await wbt.startWorker();
    const isBrowserGone = await getStuck(wbt, site, () => worker.pid);
    await worker.stop(signal);
    await eventually(isBrowserGone);
  },
);
