import { fingerprint } from '../base/json.js';
import { unique } from '../base/text.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { valueNamed } from '../definition/inputs.js';
import { referencesOfStep } from '../definition/rules.js';
import type { Step } from '../definition/steps.js';
import { latestRuns, type Run } from '../store/runs.js';
import { revisionOf } from '../store/wbts.js';
import type { RunServices } from './services.js';

/** Only a WBT that no longer fits its page needs repair. A value that is refused, or one odd record, says nothing of that. */

/** How many runs must agree, where one alone may be down to its values. */
const RUNS_THAT_AGREE = 3;
const RUNS_LOOKED_AT = 50;
/** What these steps look for belongs to a record, and another record may well have it. */
const OF_A_RECORD: Step['do'][] = ['navigate', 'collect', 'download'];

type Ended = Pick<Run, 'status' | 'result' | 'parameters'>;

function sinceLastSuccess(latestFirst: readonly Ended[]): readonly Ended[] {
  const success = latestFirst.findIndex(({ status }) => status === 'succeeded');
  return success < 0 ? latestFirst : latestFirst.slice(0, success);
}

function unfilledIn({ result }: Ended): string[] {
  return (result?.errors ?? []).flatMap(({ unfilled }) => unfilled ?? []);
}

function refusedField(run: Ended, earlier: readonly Ended[]): string | undefined {
  const failures = [run, ...sinceLastSuccess(earlier)];
  return unfilledIn(run).find(
    (field) => failures.filter((other) => unfilledIn(other).includes(field)).length >= RUNS_THAT_AGREE,
  );
}

/** Whether a broken run may only have met a record that lacks something, or that is not there. */
function mayBeOddRecord(definition: Definition, run: Ended, earlier: readonly Ended[]): boolean {
  const steps = stepsOf(definition);
  const at = steps.findIndex(({ id }) => id === run.result?.step_id);
  const kind = steps[at]?.do;
  if (!kind || !OF_A_RECORD.includes(kind)) return false;
  const names = steps.slice(0, at + 1).flatMap(referencesOfStep);
  const inputs = definition.inputs.filter((input) => names.some(({ name }) => name === input.name));
  const recordOf = ({ parameters }: Ended): string =>
    fingerprint(inputs.map(({ name }) => valueNamed(parameters, name)));
  const known = [
    fingerprint(inputs.map(({ example }) => example)),
    ...earlier.filter(({ status }) => status === 'succeeded').map(recordOf),
  ];
  const alike = [run, ...sinceLastSuccess(earlier)].filter(
    ({ status, result }) => status === 'broken' && result?.step_id === run.result?.step_id,
  );
  return !known.includes(recordOf(run)) && unique(alike.map(recordOf)).length < RUNS_THAT_AGREE;
}

/** Why a run shows that its WBT needs repair, if it does. `earlier` are the runs of its revision, the latest first. */
export function repairShownBy(definition: Definition, run: Ended, earlier: readonly Ended[]): string | undefined {
  if (run.status === 'broken') return mayBeOddRecord(definition, run, earlier) ? undefined : run.result?.message;
  const field = refusedField(run, earlier);
  return field && `The form wants "${field}", which this tool does not fill. ${run.result?.message}`;
}

/** Marks a WBT as working, or as in need of repair, by how its run has ended. */
export async function noteHealth({ db, catalog }: RunServices, run: Run): Promise<void> {
  const { wbt_id, revision, status, written } = run;
  // The rows of a loop are judged together, by how their run ends.
  if (revision === null || run.part?.row) return;
  if (status === 'succeeded') {
    const proven = written === 'yes' ? { untested: false as const } : {};
    return catalog.noteHealth(wbt_id, revision, { ...proven, needs_repair: null, last_success_at: new Date() });
  }
  // Another account may lack a right, or see its pages in another language.
  if (run.account !== null) return;
  const definition = ['broken', 'validation_error'].includes(status) && (await revisionOf(db, wbt_id, revision));
  if (!definition) return;
  const recent = await latestRuns(db, RUNS_LOOKED_AT, wbt_id);
  const earlier = recent.filter((other) => other.revision === revision && other.id !== run.id && !other.part?.row);
  const needs_repair = repairShownBy(definition, run, earlier);
  if (needs_repair) await catalog.noteHealth(wbt_id, revision, { needs_repair });
}
