import { fingerprint } from '../base/json.js';
import type { Values } from '../definition/inputs.js';
import type { FieldError } from '../definition/parameters.js';
import type { Run } from '../store/runs.js';
import type { Wbt } from '../store/wbts.js';
import { openValues } from '../vault/sealed-values.js';
import { repeatedRun } from './admission.js';
import { ownOutlook } from './going-on.js';
import { sequelOf } from './sequel.js';
import type { RunServices } from './services.js';

/** A call with rows and no key sends no row that a single call would be held back for. */

interface RowsCall {
  wbt: Wbt;
  account: string | null;
  client: string;
  /** The run that the call goes on with, which knows its own rows. */
  earlier?: Run;
}

function repeatInWords({ id, finished_at, written, status }: Run): string {
  if (!finished_at) return `The same is under way in run ${id}. Leave this row out.`;
  if (written === 'maybe' || status === 'unknown')
    return `The same is in doubt in run ${id}, and may have been saved. Leave this row out until that is settled.`;
  return `The same was sent a moment ago, in run ${id}. Leave this row out, or give an idempotency_key to send it again on purpose.`;
}

async function objectionToRow(services: RunServices, call: RowsCall, parameters: Values): Promise<string | undefined> {
  const { wbt, account, client, earlier } = call;
  const isOwn = ({ parent_id }: Run): boolean => parent_id === earlier?.id;
  const hash = fingerprint(await openValues(services.vault, parameters));
  const halfDone = (await sequelOf(services, { wbt, account }, parameters))?.run;
  if (halfDone) {
    const isTold =
      halfDone.parameters_hash === hash || ownOutlook(halfDone, { definition: wbt.definition, parameters }).isTelling;
    if (!isOwn(halfDone) || !isTold) {
      const how =
        halfDone.parent_id === null ? 'A call with this row as "parameters" goes on with that' : 'Finish that first';
      return `Run ${halfDone.id} has saved a part of this. ${how}; leave the row out here.`;
    }
  }
  const same = await repeatedRun(services.db, {
    wbtId: wbt.id,
    account,
    client,
    hash,
    mayResend: (run) => !isOwn(run),
  });
  return same && repeatInWords(same);
}

export async function heldRows(services: RunServices, call: RowsCall, rows: readonly Values[]): Promise<FieldError[]> {
  const errors: FieldError[] = [];
  for (const [index, row] of rows.entries()) {
    const message = await objectionToRow(services, call, row);
    if (message) errors.push({ field: `rows[${index}]`, message });
  }
  return errors;
}
