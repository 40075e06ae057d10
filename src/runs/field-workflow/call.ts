import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { fingerprint } from '../../base/json.js';
import { MASK } from '../../base/secret.js';
import { caseless } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { Run } from '../../store/runs.js';
import type { RepeatRule } from '../admission.js';
import type { WorkflowArguments } from './arguments.js';
import type { WorkflowTab } from './tab.js';

/** Stands in the record where a WBT's id and name would. */
export const WORKFLOW = 'wbt_execute_field_workflow';

export interface WorkflowCall extends WorkflowArguments {
  /** A digest of the value. It is slow to make, since the value may be a password and the run keeps a hash of this. */
  digest: string;
  hash: string;
}

export async function workflowCallOf(client: string, args: WorkflowArguments): Promise<WorkflowCall> {
  const { field_name, field_value, actions = [], url, tab_id, account } = args;
  const name = caseless(field_name);
  const digest = ((await promisify(scrypt)(String(field_value), name, 32)) as Buffer).toString('hex');
  const place = tab_id === undefined ? { url, account } : { url, tab_id, client };
  return { ...args, digest, hash: fingerprint([place, name, digest, actions]) };
}

/** The same call sends something else once another field of its tab has been given another value. */
export function hashInTab({ field_name, hash }: WorkflowCall, { contents }: WorkflowTab): string {
  const others = [...contents].filter(([name]) => name !== caseless(field_name));
  return fingerprint([hash, Object.fromEntries(others)]);
}

/** The value is left out until its field has been seen not to be a password's. */
export function parametersOf(call: WorkflowCall, isValueShown = false): Values {
  const { field_name, field_value, actions = [], url, tab_id, account } = call;
  const given = Object.entries({ url, tab_id, account }).filter(([, value]) => value !== undefined);
  return {
    ...Object.fromEntries(given),
    field_name,
    field_value: isValueShown ? field_value : MASK,
    actions: actions.map(({ type, target }) => `${type} ${target}`.trim()),
  };
}

export function repeatRuleOf(call: WorkflowCall, tab: WorkflowTab | undefined): Omit<RepeatRule, 'client'> {
  const { idempotency_key: key, tab_id, hash } = call;
  const mayResend = (run: Run): boolean =>
    !tab || tab_id === undefined || !run.finished_at || run.parameters_hash === hashInTab(call, tab);
  return { wbtId: WORKFLOW, key, hash, mayResend: key === undefined ? mayResend : undefined };
}
