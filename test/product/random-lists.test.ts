import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { collect, definitionOf, navigate, useSharedWbt, useSite } from '../support/fixtures.js';
import { FAILURES, LANGUAGES, LAYOUTS, recordsOf, serveList, WAYS_ON } from '../support/made-lists.js';
import { startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 3 } });
const site = await useSite(startSite());
const numRuns = inject('isInFull') ? 400 : 16;
const seed = Number(process.env.SEED ?? 1);

const oneOf = (kinds) => fc.constantFrom(...Object.keys(kinds));
const lists = fc.record({
  way: oneOf(WAYS_ON),
  layout: oneOf(LAYOUTS),
  lang: oneOf(LANGUAGES),
  line: fc.constantFrom('none', 'range', 'pages'),
  count: fc.integer({ min: 2, max: 60 }),
  size: fc.constantFrom(7, 10, 20),
  delay: fc.constantFrom(0, 0, 150, 600),
  failure: fc.oneof(fc.constant('none'), oneOf(FAILURES)),
  failsAt: fc.integer({ min: 2, max: 4 }),
});

test(`${numRuns} random lists, from seed ${seed}`, { timeout: numRuns * 30_000 }, async () => {
  const [short, unproven] = [[], []];
  let readable = 0;
  for (const list of fc.sample(lists, { seed, numRuns, unbiased: true })) {
    const steps = [navigate(serveList(site, list)), collect('rows', 'Code', { as: 'table' })];
    const { complete, data, message } = await wbt.tryOut(definitionOf('random_list', steps));
    const isReadable =
      list.failure === 'none' || list.way === 'windowed' || list.count <= (list.failsAt - 1) * list.size;
    readable += Number(isReadable);
    if (complete && !isDeepStrictEqual(data.rows, recordsOf(list.count))) short.push({ ...list, message });
    if (isReadable && !complete) unproven.push({ ...list, message });
  }
  console.log(`${readable - unproven.length} of ${readable} readable lists were complete.`, JSON.stringify(unproven));
  expect(short).toEqual([]);
  expect(unproven.slice(Math.floor(readable / 100))).toEqual([]);
});
