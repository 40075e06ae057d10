import { eventually } from './wbt.js';

/** Several accounts on one ledger, each with a WBT of its own name that adds an entry. */
export async function setUpAccounts(wbt, ledger, count) {
  const names = Array.from({ length: count }, (_, index) => `clerk${index}`);
  const { username, password } = ledger;
  for (const account of names) {
    const { origin } = await wbt.operate('account_add', { name: account, url: ledger.url });
    await wbt.operate('secret_set', { account, origin, username, password });
    await wbt.operate('import', { definition: ledger.definition(account, { account }) });
  }
  return names;
}

/** Asks for a write and returns at once. Its reference is its key. */
export async function queueEntry(wbt, name, reference) {
  const call = { wbt: name, revision: 1, parameters: { reference }, idempotency_key: reference };
  return { name, reference, run_id: (await wbt.operate('run_start', call)).run_id };
}

/** Spread evenly over the accounts. No reference is a part of another. */
export async function queueEntries(wbt, names, count, prefix) {
  const entries = [];
  for (let index = 0; index < count; index += 1)
    entries.push(await queueEntry(wbt, names[index % names.length], `${prefix}-${index}-x`));
  return entries;
}

export function statusOnce(wbt, { run_id }, isThere) {
  return eventually(async () => {
    const result = await wbt.operate('wbt_run_status', { run_id, wait_seconds: 5 });
    return isThere(result) && result;
  });
}

export function endOf(wbt, run) {
  return statusOnce(wbt, run, ({ status }) => !['queued', 'running', 'waiting'].includes(status));
}

/** The worker that has a run. */
export async function workerWith(wbt, { run_id }) {
  const { id } = await eventually(async () =>
    (await wbt.operate('workers', {})).workers.find(({ run_ids }) => run_ids.includes(run_id)),
  );
  return wbt.workers.find((worker) => worker.id === id);
}
