import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { definitionOf, useWbt } from '../support/fixtures.js';
import { LISTS } from './lists.js';
import { WRITES } from './writes.js';

const wbt = useWbt({ settings: { step_seconds: 10 } });
wbt.env.TZ = 'UTC';

async function withBusyCores(work) {
  const spinners = [1, 2, 3, 4].map(() => new Worker('for (;;);', { eval: true }));
  try {
    return await work();
  } finally {
    await Promise.all(spinners.map((spinner) => spinner.terminate()));
  }
}

describe.each(Object.entries(LISTS))('%s', (app, { variants, chores }) => {
  const launch = launcher(app);
  const { signIn } = WRITES[app];
  const account = signIn && app;
  afterAll(() => launch('down'));

  describe.each(variants)('%s', (variant) => {
    let site;

    beforeAll(async () => {
      site = launch('up', variant);
      if (account && variant === variants[0]) await wbt.addAccount(account, signIn(site));
    });

    test.each(Object.keys(chores('http://site/')))(
      '%s has every cell of the database, also on busy cores',
      async (list) => {
        const { steps, rows } = chores(site.url, variant)[list];
        const name = `${app}_${list}_${variants.indexOf(variant)}`;
        await wbt.operate('import', { definition: definitionOf(name, steps, { account }) });
        const right = { status: 'succeeded', complete: true, rows: rows(launch) };
        for (const run of [() => wbt.run(name), () => withBusyCores(() => wbt.run(name))]) {
          const { status, complete, data, message } = await run();
          expect({ status, complete, rows: data?.rows }, message).toEqual(right);
        }
      },
    );
  });
});
