import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { MASK } from '../../base/secret.js';
import { caseless, quote } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { Db } from '../../store/database.js';
import { insertRun, type Run, runHoldingKey } from '../../store/runs.js';
import { resentRun } from '../admission.js';
import { recordEvent } from '../ledger.js';
import { openProblem } from '../problems.js';
import type { WorkflowArguments } from './arguments.js';
import type { WorkflowTab } from './tab.js';

/** Stands in the record where a WBT's id and name would. */
export const WORKFLOW = 'wbt_execute_field_workflow';

/** One call, as the record knows it. */
export interface WorkflowCall {
  client: string;
  args: WorkflowArguments;
  /** Of the value. It is slow to make, since the value may be a password and the record keeps a hash of this. */
  digest: string;
  hash: string;
}

export async function workflowCallOf(client: string, args: WorkflowArguments): Promise<WorkflowCall> {
  const { field_name, field_value, actions = [], url, tab_id, account } = args;
  const name = caseless(field_name);
  const digest = ((await promisify(scrypt)(String(field_value), name, 32)) as Buffer).toString('hex');
  const place = tab_id === undefined ? { url, account } : { url, tab_id, client };
  return { client, args, digest, hash: fingerprint([place, name, digest, actions]) };
}

/** The same call sends something else once another field of its tab has been given another value. */
export function hashInTab({ args, hash }: WorkflowCall, { contents }: WorkflowTab): string {
  const others = [...contents].filter(([name]) => name !== caseless(args.field_name));
  return fingerprint([hash, Object.fromEntries(others)]);
}

/** The value is left out until its field has been seen not to be a password's. */
export function parametersOf({ args }: WorkflowCall, isValueShown = false): Values {
  const { field_name, field_value, actions = [], url, tab_id, account } = args;
  const given = Object.entries({ url, tab_id, account }).filter(([, value]) => value !== undefined);
  return {
    ...Object.fromEntries(given),
    field_name,
    field_value: isValueShown ? field_value : MASK,
    actions: actions.map(({ type, target }) => `${type} ${target}`.trim()),
  };
}

/** The run that this call is a resend of. */
export async function earlierRun(db: Db, call: WorkflowCall, tab: WorkflowTab | undefined): Promise<Run | undefined> {
  const { idempotency_key: key, tab_id } = call.args;
  if (key === undefined) {
    const isAlike = (run: Run): boolean =>
      !tab || tab_id === undefined || !run.finished_at || run.parameters_hash === hashInTab(call, tab);
    return resentRun(db, WORKFLOW, call.hash, isAlike);
  }
  const holder = await runHoldingKey(db, WORKFLOW, key);
  if (!holder || holder.submitted_hash === call.hash) return holder;
  throw new WbtError(
    'conflict',
    `idempotency_key: This key was used for another call, in run ${holder.id}.`,
    'Use a new key for a new write.',
  );
}

export async function beginRun(db: Db, call: WorkflowCall, site: string): Promise<Run> {
  const { client, args, hash } = call;
  const parameters = parametersOf(call);
  const run = await insertRun(db, {
    id: newId('run'),
    problem_id: await openProblem(db, `Fill in ${quote(args.field_name)} on ${site}.`, client),
    wbt_id: WORKFLOW,
    wbt: WORKFLOW,
    client,
    site,
    idempotency_key: args.idempotency_key,
    submitted: parameters,
    submitted_hash: hash,
    parameters,
    parameters_hash: hash,
    status: 'running',
    writes: [],
  });
  await recordEvent(db, run, client, 'proposal', { wbt: WORKFLOW, parameters });
  return run;
}
