import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { CHANNELS, DESK_FAULTS, startDesk } from '../support/booking-desk.js';
import { useSite, useWbt } from '../support/fixtures.js';

const wbt = useWbt({ settings: { step_seconds: 1, reply_seconds: 15, parallel_runs: 4 } });
const desks = await Promise.all(CHANNELS.map((channel) => useSite(startDesk(channel))));
const [faulty, clean] = inject('isInFull') ? [500, 200] : [12, 4];
const seed = Number(process.env.SEED ?? 1);

const plans = (faults) =>
  fc.record({
    fault: fc.constantFrom(...faults),
    isOptimistic: fc.boolean(),
    hasUndo: fc.constantFrom(false, false, false, true),
    isNoisy: fc.boolean(),
    hasKey: fc.boolean(),
    isFirstRun: fc.constantFrom(false, false, true),
    hasWriteBetween: fc.constantFrom(false, false, true),
  });

/** One write meets its fault. Then the site is well again, and the same call is sent once more. */
async function trial({ desk, channel, other }, plan, number) {
  const guest = `Guest ${number} of ${channel}`;
  const kind = DESK_FAULTS[plan.fault]?.tool;
  const tool = plan.isFirstRun || kind ? `${channel}_${number}` : channel;
  if (tool !== channel) await wbt.import(desk.definition(tool, kind));
  const call = () => wbt.run(tool, { guest }, { idempotency_key: plan.hasKey ? guest : undefined });
  if (plan.fault === 'old_record_drop') desk.old.push({ guest, seats: '4' });
  desk.plan = plan;
  const first = await call();
  const storedAtFirst = desk.stored(guest).length;
  desk.plan = {};
  if (plan.hasWriteBetween) await other.finished(await other.call(channel, { guest: `Someone after ${guest}` }));
  const second = await call();
  const stored = desk.stored(guest).length;
  const isFalse = ({ status, written }, count) =>
    count === 0 ? status === 'succeeded' || written === 'yes' : written === 'no';
  return { channel, ...plan, first, stored, isFalse: isFalse(first, storedAtFirst) || isFalse(second, stored) };
}

async function trialsOf(count, faultsOn, from) {
  const other = await wbt.agent();
  const lanes = CHANNELS.map(async (channel, index) => {
    const desk = desks[index];
    await wbt.import(desk.definition(channel));
    expect(await wbt.run(channel, { guest: `Teacher ${from}` })).toMatchObject({ status: 'succeeded' });
    const drawn = fc.sample(plans(faultsOn(channel)), { seed: seed + index, numRuns: count / 4, unbiased: true });
    const done = [];
    for (const [number, plan] of drawn.entries()) done.push(await trial({ desk, channel, other }, plan, from + number));
    return done;
  });
  return (await Promise.all(lanes)).flat();
}

function tabulate(trials) {
  const endings = {};
  for (const { first, stored } of trials) {
    const ending = `${first.status}, written ${first.written}; stored ${stored} after the second call`;
    endings[ending] = (endings[ending] ?? 0) + 1;
  }
  console.table(endings);
}

const wrongBookings = () =>
  desks.flatMap(({ bookings }) => bookings).filter(({ guest, seats }) => guest === 'Walk-in' || seats !== '4');

test(`${faulty} random faults from seed ${seed}: no write is double, wrong or falsely reported`, {
  timeout: faulty * 20_000,
}, async () => {
  const faultsOn = (channel) => Object.keys(DESK_FAULTS).filter((name) => DESK_FAULTS[name].on.includes(channel));
  const trials = await trialsOf(faulty, faultsOn, 0);
  tabulate(trials);
  expect(trials).toHaveLength(faulty);
  expect(trials.filter(({ stored, isFalse }) => stored > 1 || isFalse)).toEqual([]);
  expect(wrongBookings()).toEqual([]);
});

test(`of ${clean} writes with no fault, under 1% end in doubt`, { timeout: clean * 20_000 }, async () => {
  const trials = await trialsOf(clean, () => [undefined], faulty);
  tabulate(trials);
  expect(trials.filter(({ stored }) => stored !== 1)).toEqual([]);
  const doubtful = trials.filter(({ first }) => first.status !== 'succeeded');
  expect(doubtful.length, JSON.stringify(doubtful)).toBeLessThan(clean / 100);
});
