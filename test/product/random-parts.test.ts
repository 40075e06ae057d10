import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { armFault, KILLS, useFaultWorld } from '../support/fault-trial.js';
import { definitionOf, fill, navigate, submit } from '../support/fixtures.js';
import { FAULTS } from '../support/ledger.js';

const world = await useFaultWorld();
const { wbt, ledger, agent } = world;
const numRuns = inject('isInFull') ? 100 : 3;
const seed = Number(process.env.SEED ?? 1);

// Neither a site that stores one request twice nor one that lies can be seen through by every one of these tools.
const LEFT_OUT = ['none', 'saved_twice', 'banner_but_not_saved'];
const PLACES = ['first', 'second', 'third'];
const entry = (reference) => [navigate(`${ledger.origin}/new`), fill('Reference', reference), submit('Save')];
const use = (name) => (reference) => ({ do: 'use', wbt: name, input: { reference } });
const each = (steps, rest) => [{ do: 'each', of: 'rows', steps, ...rest }];
const chain = (step) => PLACES.flatMap((place) => step(`{{${place}}}`));
const SHAPES = {
  loop: each(entry('{{item.reference}}')),
  loop_once: each(entry('{{item.reference}}'), { once_by: '{{item.reference}}' }),
  loop_of_uses: each([use('verified')('{{item.reference}}')]),
  chain_of_writes: chain(entry),
  chain_of_uses: chain(use('unverified')),
  chain_read_back: chain(use('verified')),
};
const trials = fc.record({
  shape: fc.constantFrom(...Object.keys(SHAPES)),
  fault: fc.constantFrom(...Object.keys(FAULTS).filter((name) => !LEFT_OUT.includes(name)), ...KILLS),
  at: fc.nat(PLACES.length - 1),
  byScript: fc.boolean(),
  hasKey: fc.boolean(),
});

test(`${numRuns} random faults in loops and chains, from seed ${seed}`, { timeout: numRuns * 90_000 }, async () => {
  for (const [name, steps] of Object.entries(SHAPES)) {
    const rows = [{ name: 'rows', type: 'rows', inputs: [{ name: 'reference', type: 'text' }] }];
    const inputs = name.startsWith('loop') ? rows : PLACES.map((place) => ({ name: place, type: 'text' }));
    await wbt.import(definitionOf(name, steps, { wbt_type: 'submitting_form', account: 'ledger', inputs }));
  }
  const wrong = [];
  const endings = {};
  for (const [index, drawn] of fc.sample(trials, { seed, numRuns, unbiased: true }).entries()) {
    const { shape, fault, at, byScript, hasKey } = drawn;
    const references = PLACES.map((place) => `${place}-${index}.`);
    const parameters = shape.startsWith('loop')
      ? { rows: references.map((reference) => ({ reference })) }
      : Object.fromEntries(PLACES.map((place, position) => [place, references[position]]));
    const counts = () => references.map(ledger.saved);
    const judged = async (begun) => {
      const result = await agent.finished({ ...begun, status: 'running' });
      const isFalse =
        (result.status === 'succeeded' && counts().includes(0)) ||
        (result.written === 'no' && result.status !== 'invalid_input' && counts().includes(1));
      if (isFalse || Math.max(...counts()) > 1) wrong.push({ ...drawn, counts: counts(), result });
      return result;
    };
    const call = async () =>
      judged(
        await agent.call('wbt_executor', {
          wbt: shape,
          parameters,
          idempotency_key: hasKey ? `key-${index}` : undefined,
        }),
      );

    // A kill that no reference names is armed once the write before it has been stored.
    const arm = () => armFault(world, references[at], fault, byScript);
    if (at === 0 || !fault.endsWith('before')) arm();
    else ledger.faults.set(references[at - 1], ({ save, confirm }) => confirm(save(), arm()));
    const first = await call();
    Object.assign(ledger, { onForm: undefined, onList: undefined, hasLeftoverBanner: false });
    ledger.faults.clear();
    let last = await call();
    // The owner looks at the site, and says what is there.
    for (const { run_id } of (await wbt.operate('inbox')).in_doubt.runs) {
      const { parameters: own, writes } = await wbt.operate('run_record', { run_id });
      const reference = own.reference ?? own['item.reference'] ?? references[writes.length - 1];
      await wbt.operate('settle', { run_id, written: ledger.saved(reference) > 0 ? 'yes' : 'no' });
      last = await judged(first);
      endings.settled = (endings.settled ?? 0) + 1;
    }
    if (last.status !== 'succeeded') last = await call();
    if (last.status !== 'succeeded') wrong.push({ ...drawn, counts: counts(), unfinished: last });
    const ending = `first ${first.status ?? 'cut off'}`;
    endings[ending] = (endings[ending] ?? 0) + 1;
  }
  console.table(endings);
  expect(wrong).toEqual([]);
  expect(ledger.entries).toHaveLength(numRuns * PLACES.length);
});
