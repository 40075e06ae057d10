import { requireRight } from '../../access/caller.js';
import { pathOfDownload } from '../../access/downloads.js';
import type { UploadCheck } from '../../access/uploads.js';
import { Deadline } from '../../base/deadline.js';
import { filesIn, readFileUri } from '../../base/downloaded-file.js';
import { WbtError } from '../../base/errors.js';
import { fingerprint } from '../../base/json.js';
import { LIMITS } from '../../base/limits.js';
import { clip } from '../../base/text.js';
import { everyStepOf } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import { errorsInWords } from '../../definition/parameters.js';
import { secretNamesOf, withSecrets } from '../../definition/secret-inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { referencesIn } from '../../definition/template.js';
import { StepFailure } from '../../engine/failure.js';
import { liveList } from '../../runs/collected-lists.js';
import { parametersOfUse } from '../../runs/parts/use-call.js';
import { WaitsForOwner } from '../../runs/permission.js';
import { inputsOf } from '../../runs/secret-parameters.js';
import { uploadsOf } from '../../runs/uploads.js';
import { admit } from '../../runs/wbt-admission.js';
import type { Db } from '../../store/database.js';
import { wholeOf } from '../../store/parts.js';
import { requestById } from '../../store/requests.js';
import { type Run, runById, unfinishedRuns, updateRun } from '../../store/runs.js';
import type { Wbt } from '../../store/wbts.js';
import { sealValues } from '../../vault/sealed-values.js';
import type { ActionContext } from './action.js';
import { type Draft, saveDraft, submissionsOf, type Work } from './draft.js';
import { courseInRow } from './landings.js';
import {
  alreadySent,
  claimTests,
  holdsKey,
  noteWrite,
  requireUnsent,
  runOfUse,
  type TestValues,
} from './test-claims.js';
import { subjectOf } from './tested-rows.js';

/** The testing point of a `use`: the teacher's own call of the other WBT, with no more rights than any other call. */

type Use = StepOf<'use'>;

/**
 * What becomes of a WBT that writes: it is sent once, previewed, or not run. One that reads is run in all three cases,
 * but with `recall` only if the draft has no answer from it yet.
 */
export type Manner = 'send' | 'preview' | 'test' | 'recall';

export interface UseReport {
  seen: string;
  /** It writes, and has not. */
  isUntried?: boolean;
  /** The run that has written for it. */
  written?: Run;
}

export class UseFailure extends StepFailure {
  constructor(readonly run: Run) {
    super('failed', `${run.wbt} (${run.id}) ended as ${run.status}: ${run.result?.message}`, {
      errors: run.result?.errors,
    });
  }
}

interface UseCall {
  wbt: Wbt;
  step: Use;
  parameters: Values;
  key: string;
  isDry?: boolean;
  test?: TestValues;
}

/** The caller's own files, and those that the draft or a WBT that it uses has downloaded. */
function uploadsFor({ services, caller, draft, draftBrowser }: ActionContext, { definition }: Work): UploadCheck {
  return async (path) => {
    const { collected } = draftBrowser.known;
    const own = everyStepOf(definition).flatMap((step) =>
      step.do === 'download' ? filesIn(collected[step.name]) : [],
    );
    if (own.some((file) => file.path === path)) return { path };
    const { run_id = '', name = '' } =
      readFileUri(filesIn(collected).find((file) => file.path === path)?.uri ?? '') ?? {};
    const source = await runById(services.db, run_id);
    const whole = source && (await wholeOf(services.db, source));
    const isUsed = draft.state.uses?.some((use) => use.run_id === whole?.id);
    const kept = isUsed ? await pathOfDownload(services.home, run_id, name) : undefined;
    return kept ? { path: kept } : uploadsOf(services, caller.isOwner)(path);
  };
}

async function begin(context: ActionContext, work: Work, call: UseCall): Promise<Run> {
  const { services, dispatcher, caller, draft, draftBrowser } = context;
  const { wbt, step, parameters, key, isDry = false } = call;
  requireRight(caller, 'run');
  const test = call.test && {
    ...call.test,
    values: await sealValues(services.vault, work.definition.inputs, call.test.values),
  };
  const { run, isRepeat } = await admit(services, caller, {
    wbt,
    parameters,
    isDry,
    key: test && `${draft.id} ${key}`,
    isKeyMadeUp: true,
    uploads: uploadsFor(context, work),
  });
  // Rows are new to the WBT that is being taught. A test must not use up those of the other.
  const scope = { wbt_id: draft.state.wbt_id, prefix: `${step.name ?? step.wbt}.` };
  if (!isRepeat) await updateRun(services.db, run.id, { part: { step_id: step.id, scope } });
  const others = (draft.state.uses ?? []).filter((use) => use.key !== key && use.run_id !== run.id);
  draft.state.uses = [...others, { key, run_id: run.id, step_id: step.id, test }];
  await (test ? noteWrite(context, work, key) : saveDraft(services.db, draft));
  draftBrowser.unreported.add(run.id);
  if (!isRepeat && run.status === 'queued') void dispatcher.start(run);
  else dispatcher.changed.emit();
  return run;
}

async function untilEnded({ services, dispatcher, draftBrowser }: ActionContext, id: string): Promise<Run> {
  for (;;) {
    const run = await dispatcher.follow(id, new Deadline(LIMITS.callMs, dispatcher.stopping));
    if (run.finished_at) return run;
    draftBrowser.unreported.add(id);
    const request = run.status === 'waiting' && run.request_id && (await requestById(services.db, run.request_id));
    if (request) throw new WaitsForOwner(request);
    dispatcher.stopping.throwIfAborted();
  }
}

/** A call that had to wait for the owner is repeated, and must then get the run that it began. */
async function runFor(context: ActionContext, work: Work, call: UseCall, stands: (run: Run) => boolean): Promise<Run> {
  const earlier = await runOfUse(context.services.db, context.draft, call.key);
  const isTaken =
    earlier && (!earlier.finished_at || context.draftBrowser.unreported.has(earlier.id) || stands(earlier));
  const run = await untilEnded(context, (isTaken ? earlier : await begin(context, work, call)).id);
  if (run.status !== 'succeeded' && !(call.isDry && run.status === 'previewed')) throw new UseFailure(run);
  return run;
}

/** Makes the run's data known to later steps, and gives it in words. */
function takeData({ draftBrowser: { known } }: ActionContext, { name }: Use, { result, lists }: Run): string {
  if (name === undefined) return '';
  const data = result?.data ?? {};
  known.values[name] = data;
  known.collected[name] = data;
  for (const list of lists ?? []) {
    const step = { ...list.step, name: `${name}.${list.step.name}` };
    known.lists.set(step.name, liveList({ ...list, step, marks: undefined }));
  }
  return ` ${name} is ${clip(JSON.stringify(data), 800)}.`;
}

/** A collected row is written once by each WBT, whatever it is given. Elsewhere, the same values are. */
function keyOfWrite(context: ActionContext, work: Work, { wbt, step, parameters }: Omit<UseCall, 'key'>): string {
  const hand = context.draftBrowser.rows.at(-1);
  if (!hand?.row.isCollected) return fingerprint([wbt.id, parameters]);
  const before = courseInRow(context, work, step);
  return fingerprint([
    wbt.id,
    subjectOf(hand).id,
    before.filter((one) => one.do === 'use' && one.wbt === step.wbt).length,
  ]);
}

async function send(context: ActionContext, work: Work, unkeyed: Omit<UseCall, 'key'>): Promise<UseReport> {
  const { services, draft, draftBrowser } = context;
  const key = keyOfWrite(context, work, unkeyed);
  const earlier = await runOfUse(services.db, draft, key);
  const isSettled = (run: Run): boolean =>
    run.written === 'maybe' || (run.status === 'succeeded' && run.written === 'yes');
  const stands = holdsKey(earlier) && (!earlier.finished_at || isSettled(earlier));
  if (stands && fingerprint(earlier.submitted) !== fingerprint(unkeyed.parameters))
    throw alreadySent(`This row was sent to ${earlier.wbt} with other values, in run ${earlier.id}`);
  const isOld = stands && earlier.finished_at !== null && !draftBrowser.unreported.has(earlier.id);
  const isTwin = Object.values(work.submissions).includes(key);
  const test = stands && !isTwin ? undefined : await requireUnsent(context, work, key);
  const run = await runFor(context, work, { ...unkeyed, key, test }, isSettled);
  const data = takeData(context, unkeyed.step, run);
  if (run.written === 'no') return { seen: `${run.result?.message}${data}` };
  await services.db.transaction((db) => claimTests(db, draft, work.definition, false));
  context.submissions = await submissionsOf(services.db, draft);
  work.submissions[unkeyed.step.id] = key;
  const how = isOld ? 'Not sent again, as an earlier test already sent these values. Then: ' : '';
  return { seen: `${how}${run.result?.message}${data}`, written: run };
}

/** A write is never made again: its data is that of the test which made it, or of the run that is being repaired. */
async function recallWrite(context: ActionContext, work: Work, step: Use): Promise<UseReport> {
  const { services, draft, draftBrowser } = context;
  const run = await runOfUse(services.db, draft, work.submissions[step.id]);
  const ofRepair = step.name === undefined ? undefined : draft.state.repair?.checkpoint?.collected[step.name];
  if (run) takeData(context, step, run);
  else if (step.name !== undefined && ofRepair !== undefined) {
    draftBrowser.known.values[step.name] = ofRepair;
    draftBrowser.known.collected[step.name] = ofRepair;
  }
  return { seen: 'It writes, so it was not run.', isUntried: true };
}

export async function testUse(context: ActionContext, work: Work, step: Use, manner: Manner): Promise<UseReport> {
  const { services, draftBrowser } = context;
  const { definition } = work;
  const wbt = services.catalog.find(step.wbt);
  if (!wbt) throw new StepFailure('broken', `There is no WBT ${step.wbt}.`);
  const writes = wbt.definition.wbt_type !== 'getting_data';
  if (writes && (manner === 'test' || manner === 'recall')) return recallWrite(context, work, step);
  // An input that is passed on to a secret one is a secret too.
  const passed = secretNamesOf(await inputsOf(services, wbt)).flatMap((name) => referencesIn(step.input?.[name]));
  definition.inputs = withSecrets(
    definition.inputs,
    passed.map(({ name }) => name),
  );
  const { kept: parameters, errors } = await parametersOfUse(services, wbt, step, draftBrowser.known.values);
  if (errors.length > 0) throw new StepFailure('invalid_input', `${wbt.name}: ${errorsInWords(errors)}`, { errors });
  if (writes && manner === 'send') return send(context, work, { wbt, step, parameters });
  const key = fingerprint([step.id, wbt.id, wbt.revision, parameters]);
  const stands = ({ status }: Run): boolean => manner === 'recall' && status === 'succeeded';
  const run = await runFor(context, work, { wbt, step, parameters, key, isDry: writes }, stands);
  if (!writes) return { seen: `${run.result?.message}${takeData(context, step, run)}` };
  return { seen: `${wbt.name} was previewed, and nothing was sent. ${run.result?.message}`, isUntried: true };
}

/** The runs that may still write for the draft. Once it is over, nothing would claim their rows. */
export async function usesUnderWay(db: Db, { state }: Draft): Promise<Run[]> {
  const writing = (state.uses ?? []).filter(({ test }) => test).map(({ run_id }) => run_id);
  return writing.length === 0 ? [] : (await unfinishedRuns(db)).filter(({ id }) => writing.includes(id));
}

export async function requireUsesEnded(db: Db, draft: Draft): Promise<void> {
  const [run] = await usesUnderWay(db, draft);
  if (!run) return;
  const message = `The test's run ${run.id} of ${run.wbt} has not ended.`;
  throw new WbtError('conflict', message, 'Wait for it, or cancel it with wbt_run_cancel. Then publish.');
}
