import { OWNER, SCHEDULE } from '../access/caller.js';
import { rightsOf } from '../access/clients.js';
import { modeOf } from '../catalog/state.js';
import type { Db } from '../store/database.js';
import { latestOnTopic } from '../store/requests.js';
import type { Run } from '../store/runs.js';
import { currentWbts } from '../store/wbts.js';
import { SITE_CALL } from './site-tools/call.js';

/** Whether a run is still allowed. It was when it was admitted, but the owner can have said no since. */

async function objectionToClient(db: Db, { client, revision, wbt_id }: Run): Promise<string | undefined> {
  if (client === OWNER.name || client === SCHEDULE.name) return undefined;
  const rights = await rightsOf(db, client);
  if (!rights) return `The token of "${client}" was revoked.`;
  const needed = revision !== null || wbt_id === SITE_CALL ? 'run' : 'teach';
  return rights.includes(needed) ? undefined : `The client "${client}" has lost the right "${needed}".`;
}

async function objectionToWbt(db: Db, run: Run): Promise<string | undefined> {
  const [wbt] = await currentWbts(db, run.wbt_id);
  if (!wbt) return `${run.wbt} was removed.`;
  if (run.client === OWNER.name || modeOf(wbt) !== 'supervised') return undefined;
  const { status } = (await latestOnTopic(db, run.id)) ?? {};
  return status === 'approved' || status === 'pending' ? undefined : `${run.wbt} now needs the owner's approval.`;
}

export async function objectionTo(db: Db, run: Run): Promise<string | undefined> {
  return (await objectionToClient(db, run)) ?? (run.revision === null ? undefined : objectionToWbt(db, run));
}
