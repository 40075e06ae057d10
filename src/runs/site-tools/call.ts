import type { Caller } from '../../access/caller.js';
import { WbtError } from '../../base/errors.js';
import { newId } from '../../base/ids.js';
import { fingerprint } from '../../base/json.js';
import { quote } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { Db } from '../../store/database.js';
import { insertRun, type Run, runHoldingKey } from '../../store/runs.js';
import { type Admitted, requireRoom, requireSmall, resentRun } from '../admission.js';
import { recordEvent } from '../ledger.js';
import { openProblem, reopenProblem } from '../problems.js';

/** Stands in the record where a WBT's id would. */
export const SITE_CALL = 'wbt_call_site_tool';

/** What a run of a site's tool has as its parameters. */
export interface SiteCall {
  site: string;
  tool: string;
  input: Record<string, unknown>;
}

export interface SiteCallRequest extends SiteCall {
  key?: string;
  problemId?: string;
  /** The run in which the same tool wrote for the plan that this call repairs. */
  follows?: string;
}

const PASSWORD_KEY = /"[^"]*(?:password|passwd|passphrase)[^"]*":"/i;

export function hashOfCall({ site, tool, input }: SiteCall): string {
  return fingerprint({ site, tool, input });
}

export function callOf({ parameters, submitted }: Run): SiteCall & Pick<SiteCallRequest, 'follows'> {
  return { ...(parameters as unknown as SiteCall), follows: submitted.follows as string | undefined };
}

async function earlierRun(db: Db, caller: Caller, request: SiteCallRequest): Promise<Run | undefined> {
  const hash = hashOfCall(request);
  // Each client has a page of its own, so another's read that is under way says nothing about this one's.
  const isAlike = ({ client, status, written }: Run): boolean =>
    client === caller.name || status === 'waiting' || written !== 'no';
  if (request.key === undefined) return resentRun(db, SITE_CALL, hash, isAlike);
  const holder = await runHoldingKey(db, SITE_CALL, request.key);
  if (!holder || holder.submitted_hash === hash) return holder;
  const message = `idempotency_key: This key was used for another call, in run ${holder.id}.`;
  throw new WbtError('conflict', message, 'Use a new key for a new write.');
}

/** Call it inside a transaction. */
export async function admitCall(db: Db, caller: Caller, request: SiteCallRequest): Promise<Admitted> {
  const { site, tool, input, key, problemId, follows } = request;
  requireSmall(input);
  if (PASSWORD_KEY.test(JSON.stringify(input))) {
    const next = 'The owner signs in with an account ("wbt account add"), and shares the site with that.';
    throw new WbtError('forbidden', "A password is never passed to a site's tool: the input stays on record.", next);
  }
  const earlier = await earlierRun(db, caller, request);
  if (earlier) return { run: earlier, isRepeat: true };
  await requireRoom(db);
  const parameters = { site, tool, input } as Values;
  const hash = hashOfCall(request);
  const run = await insertRun(db, {
    id: newId('run'),
    problem_id: await (problemId
      ? reopenProblem(db, problemId)
      : openProblem(db, `Call ${quote(tool)} on ${site}.`, caller.name)),
    wbt_id: SITE_CALL,
    wbt: tool,
    client: caller.name,
    site,
    idempotency_key: key,
    submitted: { ...parameters, follows },
    submitted_hash: hash,
    parameters,
    parameters_hash: hash,
    status: 'queued',
    writes: [],
  });
  await recordEvent(db, run, caller.name, 'proposal', { wbt: tool, parameters });
  return { run, isRepeat: false };
}
