import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { faultTrial, KILLS, useFaultWorld } from '../support/fault-trial.js';
import { FAULTS } from '../support/ledger.js';

const world = await useFaultWorld();
const numRuns = inject('isInFull') ? 200 : 8;
const seed = Number(process.env.SEED ?? 1);

// A site that stores one request twice is no fault of ours to count.
const faults = [...Object.keys(FAULTS).filter((name) => name !== 'none' && name !== 'saved_twice'), ...KILLS];
const trials = fc.record({
  fault: fc.constantFrom(...faults),
  verifies: fc.boolean(),
  byScript: fc.boolean(),
  hasKey: fc.boolean(),
  hasFile: fc.boolean(),
});

test(`${numRuns} random faults, from seed ${seed}`, { timeout: numRuns * 60_000 }, async () => {
  const receipt = world.wbt.file('receipt.txt', 'A receipt.');
  const endings = {};
  const wrong = [];
  for (const [index, drawn] of fc.sample(trials, { seed, numRuns, unbiased: true }).entries()) {
    const { fault, byScript, hasKey, hasFile } = drawn;
    // Only a read-back can see through a site that says "saved" and does not save.
    const verifies = drawn.verifies || fault === 'banner_but_not_saved';
    const reference = `F-${index}`;
    const trial = await faultTrial(world, {
      reference,
      fault,
      verifies,
      byScript,
      key: hasKey && reference,
      receipt: hasFile ? receipt : undefined,
    });
    const ending = `${trial.second.status}, written ${trial.second.written}, saved ${trial.saved}`;
    endings[ending] = (endings[ending] ?? 0) + 1;
    if (trial.isDoubleWrite || trial.isFalseSuccess || trial.isFalseDenial) wrong.push({ ...drawn, ...trial });
  }
  console.table(endings);
  expect(wrong).toEqual([]);
  expect(Object.values(endings).reduce((sum, count) => sum + count)).toBe(numRuns);
});
