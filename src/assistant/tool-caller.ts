import { Deadline, TimedOut } from '../base/deadline.js';
import { WbtError } from '../base/errors.js';
import type { ModelTool } from '../base/model/chat.js';
import type { RunResult } from '../runs/result.js';

/** What a tool answers, as any agent gets it. */
export type ToolResult = Partial<RunResult> & {
  isError?: boolean;
  error?: string;
  parameters_as_the_owner_changed_them?: object;
};

/** How the assistant reaches the tools. Either way it has an agent's rights. */
export interface ToolCaller {
  tools(): Promise<ModelTool[]>;
  call(tool: string, input: object, signal: AbortSignal): Promise<ToolResult>;
}

export interface PageCall {
  number: number;
  tool: string;
  input: object;
}

/** Well beyond the longest that a tool takes. */
const PAGE_MS = 120_000;

/** The console's tools, as its browser offers them. The page fetches each call, and brings back the result. */
export class PageToolCaller implements ToolCaller {
  pending?: PageCall;
  private count = 0;
  private finish?: (result: ToolResult) => void;

  constructor(
    private offered: ModelTool[],
    private readonly onCall: () => void,
  ) {}

  async tools(): Promise<ModelTool[]> {
    return this.offered;
  }

  async call(tool: string, input: object, signal: AbortSignal): Promise<ToolResult> {
    this.count += 1;
    this.pending = { number: this.count, tool, input };
    const result = new Promise<ToolResult>((resolve) => {
      this.finish = resolve;
    });
    this.onCall();
    try {
      return await new Deadline(PAGE_MS, signal).race(result);
    } catch (error) {
      if (!(error instanceof TimedOut)) throw error;
      throw new WbtError('conflict', 'The console was closed in the middle of a step.', 'Runs shows how that ended.');
    } finally {
      this.pending = undefined;
    }
  }

  report(number: number, result: ToolResult, tools: ModelTool[]): void {
    if (number !== this.pending?.number) return;
    this.pending = undefined;
    this.offered = tools;
    this.finish?.(result);
  }
}
