import { asCallError, ask, type CallError } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { SharedValue } from '../shared-value.js';
import { callInPage, toolsInPage } from '../web-mcp/calling.js';

export type Report = BodyOf<'ask'>;

export interface AssistantTask {
  text: string;
  report: Report;
  error?: CallError;
}

/** The task lives outside the pages, so that it goes on while the owner looks at a request. */
export const currentTask = new SharedValue<AssistantTask | undefined>(undefined);

export function isUnderWay({ report, error }: AssistantTask): boolean {
  return !error && ['running', 'waiting'].includes(report.status);
}

async function nextReport({ problem_id, version, page_call }: Report): Promise<Report> {
  const page_result = page_call && {
    number: page_call.number,
    result: await callInPage(page_call.tool, page_call.input),
    tools: (await toolsInPage()) ?? [],
  };
  return (await ask('ask_status', { problem_id, after: version, page_result })).body;
}

async function follow(first: AssistantTask): Promise<void> {
  for (let now = first; isUnderWay(now) && currentTask.value === now; ) {
    const last = now;
    now = await nextReport(last.report).then(
      (report) => ({ ...last, report }),
      (error) => ({ ...last, error: asCallError(error) }),
    );
    if (currentTask.value === last) currentTask.set(now);
  }
}

/** Where the browser has WebMCP, the assistant's calls go through this page's own tools. */
export async function begin(text: string, problem_id?: string): Promise<void> {
  const first = { text, report: (await ask('ask', { text, problem_id, page_tools: await toolsInPage() })).body };
  currentTask.set(first);
  void follow(first);
}

export async function cancel(now: AssistantTask): Promise<void> {
  currentTask.set({ ...now, report: (await ask('ask_cancel', { problem_id: now.report.problem_id })).body });
}
