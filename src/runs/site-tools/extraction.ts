import type { Caller } from '../../access/caller.js';
import { Deadline } from '../../base/deadline.js';
import { fingerprint } from '../../base/json.js';
import type { Mismatch } from '../../base/json-schema.js';
import { LIMITS } from '../../base/limits.js';
import { quote } from '../../base/text.js';
import type { Values } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { StepFailure } from '../../engine/failure.js';
import { inputOf } from '../../engine/steps/call.js';
import type { Run } from '../../store/runs.js';
import type { Admitted } from '../admission.js';
import { hashOfCall } from './call.js';
import { isLeftBy } from './page-history.js';
import { PlanAttempt } from './plan-attempts.js';
import { shareOfRun } from './shares.js';
import type { SiteCalls } from './site-calls.js';

export interface Extraction {
  caller: Caller;
  site: string;
  calls: StepOf<'call'>[];
  values: Values;
  check(data: unknown): Mismatch[];
  key?: string;
  isSaving: boolean;
}

/** How far a plan has come. Without `failure` or `mismatches`, its last run tells how it stands. */
export interface Progress {
  made: Admitted[];
  /** Why the next step could not be called. */
  failure?: StepFailure;
  mismatches?: Mismatch[];
}

async function atRest({ dispatcher }: SiteCalls, run: Run): Promise<Run> {
  let now = run;
  while (!now.finished_at && now.status !== 'waiting')
    now = await dispatcher.follow(run.id, new Deadline(LIMITS.callMs));
  return now;
}

/** A step that was not called again has not set the page again either, and may have been a filter. A plan that makes its first call again starts afresh. */
async function requirePageOf({ dispatcher, tabs }: SiteCalls, all: readonly Admitted[], next: string): Promise<void> {
  const made = all.slice(all.findLastIndex(({ run }) => run.submitted_hash === all[0]?.run.submitted_hash));
  const skipped = made.findLast(({ isRepeat, run }) => isRepeat && run.written !== 'no')?.run;
  if (!skipped) return;
  const history = tabs.historyOf(await shareOfRun(dispatcher.services.db, skipped), made.at(-1)?.run.client ?? '');
  if (
    isLeftBy(
      history,
      made.map(({ run }) => run.submitted_hash),
    )
  )
    return;
  throw new StepFailure(
    'failed',
    `${quote(skipped.wbt)} was not called again, as it may save (run ${skipped.id}). The page is no longer as it left it, so ${quote(next)} could answer for something else. If it only sets the page, call the steps up to it one by one, with a new idempotency_key; if it saved, leave it out of the plan.`,
  );
}

/** Calls a plan's steps in order, each as a run, until one does not succeed. */
export async function extract(siteCalls: SiteCalls, extraction: Extraction): Promise<Progress> {
  const { caller, site, calls, key, isSaving } = extraction;
  const { db: database } = siteCalls.dispatcher.services;
  const values = { ...extraction.values };
  const tools = calls.map(({ tool }) => tool);
  const digest = fingerprint([calls, values, key ?? null]);
  const attempt = await database.transaction((db) => PlanAttempt.begin(db, caller.name, site, digest, isSaving));
  let { problemId } = attempt;
  const made: Admitted[] = [];

  const call = async ({ tool }: StepOf<'call'>, input: Record<string, unknown>): Promise<Admitted> => {
    const hash = hashOfCall({ site, tool, input });
    const standIn = attempt.standIn(hash, tools.slice(made.length));
    if (standIn) {
      await database.transaction((db) => attempt.add(db, standIn));
      return { run: standIn, isRepeat: true };
    }
    if (hash !== made[0]?.run.submitted_hash) await requirePageOf(siteCalls, made, tool);
    const nth = made.filter(({ run }) => run.submitted_hash === hash).length;
    const request = {
      site,
      tool,
      input,
      problemId,
      key: key && fingerprint([key, hash, nth]),
      follows: attempt.otherWrite(tool)?.id,
    };
    return siteCalls.begin(caller, request, (db, run) => attempt.add(db, run));
  };

  for (const step of calls) {
    try {
      const { run: begun, isRepeat } = await call(step, inputOf(step, values));
      const run = await atRest(siteCalls, begun);
      made.push({ run, isRepeat });
      if (run.status !== 'succeeded') return { made };
      problemId ??= isRepeat ? undefined : run.problem_id;
      if (step.name) values[step.name] = run.result?.data?.result ?? null;
    } catch (error) {
      if (error instanceof StepFailure) return { made, failure: error };
      throw error;
    }
  }
  const mismatches = extraction.check(made.at(-1)?.run.result?.data?.result ?? null);
  if (mismatches.length > 0) return { made, mismatches };
  await database.transaction((db) => attempt.finish(db, tools));
  return { made };
}
