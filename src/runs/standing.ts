import { OWNER, SCHEDULE } from '../access/caller.js';
import { rightsOf } from '../access/clients.js';
import { modeOf } from '../catalog/state.js';
import type { Db } from '../store/database.js';
import { wholeOf } from '../store/parts.js';
import { latestOnTopic } from '../store/requests.js';
import { type Run, runById } from '../store/runs.js';
import { currentWbts, revisionRow, type Wbt } from '../store/wbts.js';
import { grantQuestion, lacksGrant } from './other-account.js';
import { SITE_CALL } from './site-tools/call.js';

/** Whether a run is still allowed. It was when it was admitted, but the owner can have said no since. */

async function objectionToClient(db: Db, { client, revision, wbt_id }: Run): Promise<string | undefined> {
  if (client === OWNER.name || client === SCHEDULE.name) return undefined;
  const rights = await rightsOf(db, client);
  if (!rights) return `The token of "${client}" was revoked.`;
  const needed = revision !== null || wbt_id === SITE_CALL ? 'run' : 'teach';
  return rights.includes(needed) ? undefined : `The client "${client}" has lost the right "${needed}".`;
}

/** An approval covers the WBTs that its run uses, as they were when the owner was asked. */
export async function objectionToPart(db: Db, run: Run, wbt: Wbt): Promise<string | undefined> {
  if (run.client === OWNER.name || run.is_unapproved || modeOf(wbt) !== 'supervised') return undefined;
  const whole = await wholeOf(db, run);
  const approval = await latestOnTopic(db, whole.id);
  if (approval?.status !== 'approved' && approval?.status !== 'pending')
    return `${wbt.name} now needs the owner's approval.`;
  const revised = wbt.id === whole.wbt_id ? undefined : (await revisionRow(db, wbt.id, wbt.revision))?.created_at;
  return revised && revised > approval.created_at ? `${wbt.name} was changed after the owner was asked.` : undefined;
}

async function objectionToWbt(db: Db, run: Run): Promise<string | undefined> {
  const [wbt] = await currentWbts(db, run.wbt_id);
  return wbt ? objectionToPart(db, run, wbt) : `${run.wbt} was removed.`;
}

/** A run that waits for its grant has yet to be answered. */
async function objectionToAccount(db: Db, run: Run): Promise<string | undefined> {
  if (!(await lacksGrant(db, run))) return undefined;
  const asked = await latestOnTopic(db, grantQuestion(run).topic);
  const isAsking = run.status === 'waiting' && asked?.id === run.request_id;
  return isAsking ? undefined : `The client "${run.client}" may no longer run ${run.wbt} as "${run.account}".`;
}

export async function objectionTo(db: Db, run: Run): Promise<string | undefined> {
  const parent = run.parent_id === null ? undefined : await runById(db, run.parent_id);
  if (parent?.finished_at) return 'The run that it is a part of has ended.';
  const objection = parent
    ? await objectionTo(db, parent)
    : ((await objectionToClient(db, run)) ?? (await objectionToAccount(db, run)));
  return objection ?? (run.revision === null || run.part?.row ? undefined : objectionToWbt(db, run));
}
