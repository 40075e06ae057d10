import { useSite, useWbt } from './fixtures.js';
import { FAULTS, startLedger } from './ledger.js';
import { movableTimers } from './timers.js';
import { eventually } from './wbt.js';

/** No other limit has this length, so a timer of it is a wait for the site. */
const REPLY_SECONDS = 17;
const never = new Promise(() => undefined);

export const KILLS = ['server', 'browser'].flatMap((victim) =>
  ['before', 'during', 'after'].map((moment) => `${victim} killed ${moment}`),
);

/** Arms a kill for the moment at which the site sees the run get that far. */
function armKill({ wbt, ledger }, reference, fault) {
  const [victim, , moment] = fault.split(' ');
  const strike = () => {
    Object.assign(ledger, { onForm: undefined, onList: undefined });
    ledger.faults.delete(reference);
    for (const pid of victim === 'server' ? [wbt.server.pid] : wbt.browserPids()) process.kill(pid, 'SIGKILL');
    return never;
  };
  if (moment === 'before') ledger.onForm = strike;
  if (moment === 'during') ledger.faults.set(reference, ({ save }) => strike(save()));
  if (moment === 'after') ledger.onList = (query) => query.has('saved') && strike();
}

/** Never answers, and skips each wait for the answer until the browser has hung up. */
async function saveAndOutwait(timers, { save, isAwaited }) {
  save();
  await eventually(async () => {
    const isWaiting = await timers.isWaitingFor(REPLY_SECONDS);
    if (!isAwaited()) return true;
    if (isWaiting) await timers.skip(REPLY_SECONDS);
  });
}

export function armFault(world, reference, fault, byScript) {
  const { ledger, timers } = world;
  Object.assign(ledger, { sendsByScript: byScript, hasLeftoverBanner: fault === 'leftover_banner' });
  if (fault === 'saved_no_reply') ledger.faults.set(reference, (request) => saveAndOutwait(timers, request));
  else if (fault in FAULTS) ledger.faults.set(reference, fault);
  else armKill(world, reference, fault);
}

/**
 * Makes one write meet one fault, and then sends the same call again, as a client that got no clear answer would.
 * Gives both results, and what the site itself counted.
 */
export async function faultTrial(
  world,
  { reference, fault, verifies = true, byScript = false, key = reference, receipt },
) {
  const { ledger, agent } = world;
  armFault(world, reference, fault, byScript);

  const call = async () => {
    const result = await agent.call(verifies ? 'verified' : 'unverified', {
      reference,
      receipt,
      idempotency_key: key || undefined,
    });
    return agent.finished(result.status === 'unknown' ? { ...result, status: 'running' } : result);
  };
  const first = await call();
  const savedAtFirst = ledger.saved(reference);
  const second = await call();
  const saved = ledger.saved(reference);
  const claims = [
    [first, savedAtFirst],
    [second, saved],
  ];
  return {
    first,
    second,
    saved,
    attempts: ledger.attempts(reference),
    isDoubleWrite: saved > 1,
    isFalseSuccess: claims.some(
      ([result, count]) => (result.status === 'succeeded' || result.written === 'yes') && count === 0,
    ),
    isFalseDenial: claims.some(([result, count]) => result.written === 'no' && count > 0),
  };
}

/** A ledger with two WBTs that add an entry, "verified" and "unverified". Call it at the top of a file. */
export async function useFaultWorld(settings) {
  const timers = movableTimers();
  const wbt = useWbt({ env: timers.env, settings: { step_seconds: 1, reply_seconds: REPLY_SECONDS, ...settings } });
  const ledger = await useSite(startLedger());
  await wbt.addAccount('ledger', ledger);
  await wbt.import(ledger.definition('verified'));
  await wbt.import(ledger.definition('unverified', { verifies: false }));
  await wbt.configure('upload_folders', [wbt.folder]);
  return { wbt, ledger, timers, agent: await wbt.agent() };
}
