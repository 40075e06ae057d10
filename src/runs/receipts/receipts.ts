import { WbtError } from '../../base/errors.js';
import type { Values } from '../../definition/inputs.js';
import type { Receipt, WriteRecord } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { Dispatcher } from '../dispatcher.js';

/** Finds the receipt of a write, in its run or in a part of that. */

export interface FullReceipt extends Receipt, Pick<WriteRecord, 'step_id' | 'written'> {
  run_id: string;
  part_of?: string;
  wbt: string;
  site: string;
  parameters: Values;
}

/** Without a step, that of the last write. */
export async function receiptOf(dispatcher: Dispatcher, run: Run, stepId?: string): Promise<FullReceipt> {
  const write = run.writes.findLast(({ step_id, written }) => written !== 'no' && step_id === (stepId ?? step_id));
  if (write?.run_id) return receiptOf(dispatcher, await dispatcher.get(write.run_id));
  if (!write?.receipt) {
    const why = write ? 'It was made before receipts were kept.' : 'Only what was saved, or may have been, has one.';
    throw new WbtError('not_found', `Run ${run.id} has no receipt${stepId ? ` of step ${stepId}` : ''}.`, why);
  }
  const { step_id, written, receipt } = write;
  const { id: run_id, wbt, site, parameters, parent_id } = run;
  return { run_id, part_of: parent_id ?? undefined, wbt, site, step_id, written, parameters, ...receipt };
}
