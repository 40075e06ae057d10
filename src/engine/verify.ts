import type { Values } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import { referencesIn } from '../definition/template.js';
import type { Execution } from './execution.js';
import { isPageFailure, type StepFailure } from './failure.js';
import { runStep } from './run-step.js';

export interface ReadBack {
  /** How many records show the write: 0 when a check failed. Undefined when the site could not be asked. */
  records?: number;
  /** Why there are none, or why that is not known. */
  problem?: StepFailure;
  checks: { step_id: string; ok: boolean; seen: string }[];
  collected: Values;
}

/** Runs a WBT's `verify` steps, and counts the records that pass them all. */
export async function readRecordBack(
  base: Execution,
  steps: readonly Step[],
  patienceMs = base.patienceMs,
  /** A row is looked for on every page of its list, and must then be the only one with its text. */
  turnsPages = false,
): Promise<ReadBack> {
  const rowsPassing: number[] = [];
  const notes = { asides: base.notes.asides, rowsPassing: turnsPages ? undefined : rowsPassing };
  const options = { ...base.options, gate: 'reading' } as const;
  const execution: Execution = { ...base, values: { ...base.values }, collected: {}, filled: [], notes, options };
  const checks: ReadBack['checks'] = [];
  for (const step of steps) {
    // Only the record may be missing. The way to it gets the usual patience.
    const looksForRecord = step.do === 'check' || ('target' in step && referencesIn(step.target).length > 0);
    execution.patienceMs = looksForRecord ? patienceMs : base.patienceMs;
    try {
      checks.push({ step_id: step.id, ok: true, seen: (await runStep(execution, step)).seen });
    } catch (problem) {
      if (!isPageFailure(problem)) throw problem;
      checks.push({ step_id: step.id, ok: false, seen: problem.seen });
      const isAbsent =
        problem.status === 'not_found' ||
        (step.do === 'check' && problem.status === 'broken' && problem.details.nearest !== undefined);
      return { records: isAbsent ? 0 : undefined, problem, checks, collected: {} };
    }
  }
  return { records: rowsPassing.length > 0 ? Math.min(...rowsPassing) : 1, checks, collected: execution.collected };
}
