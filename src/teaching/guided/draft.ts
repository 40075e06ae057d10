import { newId } from '../../base/ids.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import type { Input } from '../../definition/inputs.js';
import type { Learnt } from '../../definition/learnt.js';
import type { Patterns } from '../../definition/patterns.js';
import { mapExamples, secretNamesOf, withSecrets } from '../../definition/secret-inputs.js';
import { isWrite, type Step, type StepOf, unnested, type WrittenStep } from '../../definition/steps.js';
import type { RunServices } from '../../runs/services.js';
import type { Db } from '../../store/database.js';
import { type DraftRow, putDraft } from '../../store/drafts.js';
import type { Checkpoint, KeptList } from '../../store/records.js';
import { type Run, testSubmissionsOf } from '../../store/runs.js';
import { sealerOf, sealValues } from '../../vault/sealed-values.js';
import type { Vault } from '../../vault/vault.js';
import { sideSteps, stepsBeyond, testedSteps } from './nesting.js';
import type { TestRow } from './tested-rows.js';

/** `skipped` is a write that was not sent, a step that the examples did not lead to, or a read-back that had nothing to find. */
export type TestStatus = 'passed' | 'skipped' | 'untested';

/** The part of a draft that `undo` restores. */
export interface Work {
  definition: Definition;
  marks: Record<string, TestStatus>;
  learnt: Learnt;
  patterns?: Patterns;
  /** For each write step that was sent: what its success looked like, or that it only reached a review page. */
  successes?: Record<string, { sentence: string; isReview: boolean }>;
  /** For each write step, the key of its test submission. */
  submissions: Record<string, string>;
  /** Whether the person has named the first page, which otherwise goes by its title. */
  isFirstPageNamed: boolean;
  isEdit?: boolean;
  /** What made this version, in words, for `undo` to name. */
  change?: string;
  /** Of the call that made this version, if it sent something: a client may resend a call whose reply it lost. */
  writingCall?: string;
  demonstration?: Demonstration;
}

/** What is kept of the latest demonstration. The recording itself is not. */
export interface Demonstration {
  url: string;
  /** By step: how the person filled its field. It is used if WBT cannot fill that by itself. */
  recipes?: Record<string, Pick<StepOf<'fill'>, 'target' | 'recipe'>>;
  /** It saved or collected something. */
  isWhole: boolean;
  evidence: string[];
  notes: string[];
  /** Where its write led. */
  landing?: string;
  isUnchecked?: true;
}

/** The broken run that a draft is to mend. */
export interface Repair {
  run_id: string;
  step_id: string;
  message: string;
  candidates: string[];
  /** Where the run's last write led, which is the way past that write. */
  checkpoint?: Checkpoint;
  /** With the examples that the run's parameters stand in for until publishing. */
  inputs: Input[];
}

export interface DraftState {
  wbt_id: string;
  /** The revision that is being edited. */
  base_revision?: number;
  work: Work;
  history: Work[];
  /** The steps that found the record of the last test submission. */
  proposal?: WrittenStep[];
  repair?: Repair;
  /** What the site's pages offer through WebMCP, the best fit first. */
  siteTools?: { name: string; description: string }[];
  /** Its name and its type are stand-ins, until a demonstration gives them. */
  isUnnamed?: true;
  /** A digest of the values of each write that a person has demonstrated. */
  demonstrated?: string[];
  /** The rows that its tests have sent something for. */
  rows?: TestRow[];
  /** The lists that had been read when it last wrote. */
  lists?: KeptList[];
  /** The runs of the WBTs that its tests have used. One that writes has the `test` that it is to be recorded as. */
  uses?: { key: string; run_id: string; step_id: string; test?: { values: Run['parameters']; hash: string } }[];
}

export interface Draft extends DraftRow {
  state: DraftState;
}

const MOST_UNDOS = 30;

export function newDraft(client: string, state: Omit<DraftState, 'history'>): Draft {
  return { id: newId('drf'), client, status: 'open', used_at: new Date(), state: { ...state, history: [] } };
}

export function asDraft(row: DraftRow): Draft {
  return row as Draft;
}

export function saveDraft(db: Db, draft: Draft): Promise<void> {
  return putDraft(db, { ...draft, used_at: new Date() });
}

/** An input can turn out to be a secret after its row was begun. */
export async function sealRows(vault: Vault, { rows = [] }: DraftState, inputs: readonly Input[]): Promise<void> {
  const ofRows = inputs.flatMap((input) => input.inputs ?? []);
  for (const row of rows) {
    row.values = await sealValues(vault, inputs, row.values);
    if (!row.isCollected) row.item = await sealValues(vault, ofRows, row.item);
  }
}

/** Also those of earlier versions, which were given before the input was known for a secret. */
async function sealExamples(vault: Vault, { work, history }: DraftState): Promise<void> {
  const names = secretNamesOf(work.definition.inputs);
  if (names.length === 0) return;
  const seal = await sealerOf(vault);
  for (const { definition } of [work, ...history])
    definition.inputs = mapExamples(withSecrets(definition.inputs, names), seal);
}

/** Makes a changed copy of the work the draft's own, as one step that can be undone. */
export async function commit(
  { services, draft }: { services: RunServices; draft: Draft },
  work: Work,
  change: string,
): Promise<void> {
  const { state } = draft;
  state.history = [...state.history, state.work].slice(-MOST_UNDOS);
  state.work = { ...work, change };
  await sealExamples(services.vault, state);
  await sealRows(services.vault, state, work.definition.inputs);
  await saveDraft(services.db, draft);
}

export function copyOf({ state }: Draft): Work {
  return { ...structuredClone(state.work), writingCall: undefined };
}

/** The latest run under each key that the draft has sent. No undo forgets one. */
export async function submissionsOf(db: Db, { id, state }: Draft): Promise<Map<string, Run>> {
  const oldestFirst = (await testSubmissionsOf(db, state.wbt_id, id)).reverse();
  return new Map(oldestFirst.map((run) => [run.test_submission?.key ?? '', run]));
}

/** What was seen after each write that no other follows. Each branch can have one. */
export function finalSuccesses({ definition, successes }: Work): NonNullable<Work['successes']>[string][] {
  const isFinal = (step: Step): boolean => isWrite(step) && !unnested(stepsBeyond(definition, step.id)).some(isWrite);
  return unnested(stepsOf(definition))
    .filter(isFinal)
    .flatMap(({ id }) => successes?.[id] ?? []);
}

/** How a run will know that its last write has worked, in a sentence. */
export function successOf(work: Work): string | undefined {
  return finalSuccesses(work).findLast(({ isReview }) => !isReview)?.sentence;
}

/** Whether the WBT must prove itself in a run, because a write or a step on the way to one was not tried. */
export function isUntested(work: Work): boolean {
  const aside = sideSteps(work.definition);
  return testedSteps(work.definition).some((step) => !aside.includes(step) && testStatusOf(work, step.id) !== 'passed');
}

/** For steps that have worked as a whole. Which branches that has tried is not known. */
export function marksOfWorking(definition: Definition, isProven: boolean): Work['marks'] {
  const forks = unnested(stepsOf(definition)).filter((step) => step.do === 'if');
  const unsure = isProven ? sideSteps(definition) : forks.flatMap((fork) => unnested([fork]).slice(1));
  const isUnsure = (step: Step): boolean =>
    unsure.includes(step) || (!isProven && (isWrite(step) || step.do === 'use'));
  const steps = [...testedSteps(definition), ...definition.verify];
  return Object.fromEntries(steps.map((step) => [step.id, isUnsure(step) ? 'skipped' : 'passed']));
}

export function testStatusOf({ marks }: Work, stepId: string): TestStatus {
  return (Object.hasOwn(marks, stepId) && marks[stepId]) || 'untested';
}
