import type { Written } from '../decide/verdict.js';
import type { Values } from '../definition/inputs.js';
import type { ProblemEvent } from '../store/problems.js';
import type { FinalStatus } from '../store/records.js';

/** An event of a problem, with what its kind has to tell. */
export interface HistoryEntry {
  at: string;
  actor: string;
  kind: ProblemEvent['kind'];
  run_id?: string;
  text?: string;
  wbt?: string;
  parameters?: Values;
  dry_run?: boolean;
  test_submission?: boolean;
  from?: Values;
  to?: Values;
  decision?: 'approve' | 'always' | 'reject';
  note?: string;
  status?: FinalStatus;
  message?: string;
  seen?: string;
  written?: Written;
  solution_summary?: string;
}

export interface LoggedStep {
  step_id: string;
  did: string;
  ok: boolean;
  seen: string;
  ms: number;
}

export function entryOf({ at, actor, kind, run_id, detail }: ProblemEvent): HistoryEntry {
  return { at: at.toISOString(), actor, kind, run_id: run_id ?? undefined, ...detail };
}

export function loggedStepOf({ detail: { step_id, did, ok, seen, ms } }: ProblemEvent): LoggedStep {
  return { step_id: String(step_id), did: String(did), ok: ok === true, seen: String(seen ?? ''), ms: Number(ms) };
}
