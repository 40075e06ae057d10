import type { ChatEntry } from '../base/model/chat.js';
import { unique } from '../base/text.js';
import type { Written } from '../decide/verdict.js';
import type { RequestView } from '../requests/requests.js';
import { isFailure } from '../runs/result.js';
import type { RunStatus } from '../store/records.js';
import type { PageCall } from './tool-caller.js';

/** What the owner is told of the assistant's work. Only `answer` is in the model's words. */

export interface Step {
  tool: string;
  input: unknown;
  /** `refused`: it was not called. `done` and `error` are of a tool that makes no run. */
  status: RunStatus | 'refused' | 'done' | 'error';
  message?: string;
  run_id?: string;
  written?: Written;
  /** Its run is an earlier one, and perhaps another client's. */
  repeated?: true;
  /** What it waits for. */
  request?: RequestView;
}

/** What a task hands on to the owner's next message about the same problem. */
export interface Conversation {
  problemId: string;
  chat: ChatEntry[];
  steps: Step[];
  /** The runs that wrote, by the digests of their calls. */
  written: Map<string, string | undefined>;
}

export interface Report {
  problem_id: string;
  /** `answered`: the model came to an end, and its last step had not failed. */
  status: 'running' | 'waiting' | 'answered' | 'failed' | 'cancelled';
  message: string;
  answer?: string;
  steps: Step[];
  /** It grows with every change. */
  version: number;
  page_call?: PageCall;
  /** The conversation has done something that can be saved as a tool. */
  can_save?: true;
}

export const SAVE_TOOL_NAME = 'wbt_save_as_tool';

export function hasFailed({ status }: Step): boolean {
  return status !== 'done' && (status === 'refused' || status === 'error' || isFailure(status));
}

export function isUnderWay({ status }: Pick<Step | Report, 'status'>): boolean {
  return ['queued', 'running', 'waiting'].includes(status);
}

/** From the runs' own records, so that it holds whatever the model claims. */
export function savingsInWords(steps: readonly Step[]): string {
  const toolsThat = (isSo: (step: Step) => boolean): string =>
    unique(steps.filter(isSo).map(({ tool }) => tool)).join(', ');
  const saved = toolsThat(({ written }) => written === 'yes');
  const doubtful = toolsThat((step) => step.written === 'maybe' || isUnderWay(step));
  const parts = [saved && `Saved by: ${saved}.`, doubtful && `May have been saved by: ${doubtful}.`];
  const kept = steps.filter(({ tool, status }) => tool === SAVE_TOOL_NAME && status === 'done');
  return [...parts, ...kept.map(({ message }) => message)].filter(Boolean).join(' ') || 'Nothing was saved.';
}

export function stepInWords({ tool, input, status, message }: Step): string {
  return `${tool} ${JSON.stringify(input)}\n${status}${message ? `: ${message}` : ''}`;
}
