import type { Written } from '../../decide/verdict.js';
import { type Definition, originsOf } from '../../definition/definition.js';
import type { Input } from '../../definition/inputs.js';
import { stepInWords } from '../../definition/sentences.js';
import { isWrite, type Step, type WrittenStep } from '../../definition/steps.js';
import type { Db } from '../../store/database.js';
import {
  type Demonstration,
  type Draft,
  type DraftState,
  isUntested,
  type Repair,
  submissionsOf,
  successOf,
  type TestStatus,
  testStatusOf,
  type Work,
} from './draft.js';
import { inputsUsedBy } from './examples.js';
import { type Guidance, type ProgressCode, progressOf } from './guidance.js';
import { type Branch, entered, isRowLoop, needPage, stepsIn, testedSteps } from './nesting.js';

export interface StepRecord {
  step: Step;
  words: string;
  test: TestStatus;
  is_write: boolean;
  /** It is a loop with a write for each row. */
  writes_rows: boolean;
  /** The steps of a loop, or those that the condition of an `if` leads to. */
  inner: StepRecord[];
  otherwise: StepRecord[];
}

/** A draft as a person is shown it. */
export interface DraftRecord
  extends Pick<Definition, 'name' | 'description' | 'wbt_type' | 'wbt_automation_mode' | 'account' | 'origins'> {
  draft_id: string;
  is_published: boolean;
  is_edit: boolean;
  is_changed: boolean;
  is_untested: boolean;
  /** False if it only uses other tools. */
  has_page: boolean;
  guidance: Guidance<ProgressCode>;
  sites: string[];
  inputs: Input[];
  /** Those of `inputs` that no step uses, and that publishing drops. */
  unused: string[];
  pages: { name: string; description?: string; steps: StepRecord[] }[];
  verify: StepRecord[];
  proposed_verify?: { step: WrittenStep; words: string }[];
  /** What its tests have sent to the site. */
  submissions: { run_id: string; written: Written; message?: string }[];
  /** What success looked like. Publishing accepts it. */
  success?: string;
  demonstration?: Pick<Demonstration, 'evidence' | 'notes'>;
  site_tools?: DraftState['siteTools'];
  repair?: Pick<Repair, 'run_id' | 'step_id' | 'message' | 'candidates'>;
}

/**
 * A loop or an `if` has passed only when all its steps have. Steps in a loop that is tried as a whole have its status,
 * given as `around`, but for those of a branch: nobody has seen whether a row led there.
 */
export function shownStatus(work: Work, step: Step, around?: TestStatus): { test: TestStatus; inside?: TestStatus } {
  if (around) return { test: around, inside: step.do === 'if' && around === 'passed' ? 'skipped' : around };
  const all = testedSteps(work.definition, [step]).map(({ id }) => testStatusOf(work, id));
  const test = (['untested', 'skipped'] as const).find((status) => all.includes(status)) ?? 'passed';
  return { test, inside: step.do === 'if' || isRowLoop(work.definition, step) ? undefined : test };
}

function recordOfStep(work: Work, step: Step, around?: TestStatus): StepRecord {
  const { test, inside } = shownStatus(work, step, around);
  const records = (branch: Branch): StepRecord[] => stepsIn(step, branch).map((one) => recordOfStep(work, one, inside));
  const inner = records('steps');
  const words = stepInWords(inner.length > 0 ? entered(step, 'steps') : step);
  return {
    step,
    words,
    test,
    is_write: isWrite(step),
    writes_rows: isRowLoop(work.definition, step),
    inner,
    otherwise: records('otherwise'),
  };
}

export async function recordOf(db: Db, draft: Draft): Promise<DraftRecord> {
  const { id, status, state } = draft;
  const { work, repair, proposal } = state;
  const { definition } = work;
  const { name, description, wbt_type, wbt_automation_mode, account, origins, inputs, pages, verify } = definition;
  const records = (steps: readonly Step[]): StepRecord[] => steps.map((step) => recordOfStep(work, step));
  const used = inputsUsedBy(definition);
  const runs = [...(await submissionsOf(db, draft)).values()];
  const isProposed =
    verify.length === 0 && (Object.keys(work.submissions).length > 0 || work.demonstration !== undefined);
  return {
    draft_id: id,
    is_published: status === 'published',
    is_edit: work.isEdit ?? false,
    is_changed: state.history.length > 0,
    is_untested: isUntested(work),
    has_page: pages.length === 0 || needPage(definition),
    guidance: progressOf(work),
    name,
    description,
    wbt_type,
    wbt_automation_mode,
    account,
    origins,
    sites: originsOf(definition),
    inputs,
    unused: inputs.filter((input) => !used.includes(input)).map((input) => input.name),
    pages: pages.map((page) => ({ ...page, steps: records(page.steps) })),
    verify: records(verify),
    proposed_verify: isProposed ? proposal?.map((step) => ({ step, words: stepInWords(step) })) : undefined,
    submissions: runs.map((run) => ({ run_id: run.id, written: run.written, message: run.result?.message })),
    success: successOf(work),
    demonstration: work.demonstration && { evidence: work.demonstration.evidence, notes: work.demonstration.notes },
    site_tools: pages.some(({ steps }) => steps.some((step) => step.do === 'call')) ? undefined : state.siteTools,
    repair: repair && {
      run_id: repair.run_id,
      step_id: repair.step_id,
      message: repair.message,
      candidates: repair.candidates,
    },
  };
}
