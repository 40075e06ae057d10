import type { ChangeSignal } from '../base/change-signal.js';
import { isRecord } from '../base/json.js';
import type { Cdp } from './cdp.js';
import type { Bounded } from './frame.js';

/** A tool that a page offers through WebMCP. Every word of it is the site's own. */
export interface PageTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  isReadOnly: boolean;
  /** Whether the browser sends a `<form toolname>`, or only fills it in. */
  form?: 'sent' | 'filled';
}

/** `refused` is the browser's word and `threw` the tool's. `left` says that its page went away first. */
export type ToolReply =
  { kind: 'answered'; output: unknown } | { kind: 'threw' | 'refused'; words: string } | { kind: 'left' };

const MOST_TOOLS = 500;

/** The tools of a tab's top page, through the DevTools domain, which no script of the page can stand in for. */
export class PageTools {
  /** To the latest call. */
  reply?: ToolReply;
  private found: PageTool[] = [];
  private invocationId?: string;
  private isCalling = false;

  constructor(
    private readonly frameId: string,
    private readonly cdp: Cdp,
    private readonly bounded: Bounded,
    private readonly changed: ChangeSignal,
  ) {
    cdp.on('WebMCP.toolsAdded', ({ tools }) => {
      for (const { frameId: place, name, description, inputSchema, annotations, backendNodeId } of tools) {
        if (place !== frameId || this.found.length === MOST_TOOLS) continue;
        const submission = annotations?.autosubmit ? 'sent' : 'filled';
        this.found.push({
          name,
          description,
          inputSchema: isRecord(inputSchema) ? inputSchema : { type: 'object' },
          isReadOnly: annotations?.readOnly === true,
          form: backendNodeId === undefined ? undefined : submission,
        });
      }
    });
    cdp.on('WebMCP.toolInvoked', ({ frameId: place, invocationId }) => {
      if (place === frameId && this.isCalling) this.invocationId ??= invocationId;
    });
    cdp.on('WebMCP.toolResponded', ({ invocationId, status, output, errorText, exception }) => {
      if (invocationId !== this.invocationId) return;
      // The browser gives the word "undefined" for a tool that returns nothing.
      if (status === 'Completed')
        this.finish({ kind: 'answered', output: output === 'undefined' ? null : (output ?? null) });
      else if (exception) this.finish({ kind: 'threw', words: wordsOf(exception) });
      else this.finish({ kind: 'refused', words: errorText?.trim() || 'The call was cancelled.' });
    });
    // After this the browser "completes" the call with the next page's JSON-LD, which is no answer.
    cdp.on('Page.frameNavigated', ({ frame }) => frame.id === frameId && this.finish({ kind: 'left' }));
  }

  /** Navigation reports no tool as removed, so the browser is asked anew for all of them. */
  async list(): Promise<PageTool[]> {
    await this.bounded(this.cdp.send('WebMCP.disable'));
    this.found = [];
    await this.bounded(this.cdp.send('WebMCP.enable'));
    return [...new Map(this.found.map((tool) => [tool.name, tool])).values()];
  }

  /** Begins a call, after `list`. It throws only if the browser did not take it. */
  async invoke(toolName: string, input: object): Promise<void> {
    Object.assign(this, { reply: undefined, invocationId: undefined, isCalling: true });
    const call = { frameId: this.frameId, toolName, input: input as Record<string, string> };
    this.invocationId = (await this.bounded(this.cdp.send('WebMCP.invokeTool', call))).invocationId;
  }

  /** One call can answer twice; the first counts. */
  private finish(reply: ToolReply): void {
    if (!this.isCalling) return;
    this.isCalling = false;
    this.reply = reply;
    this.changed.emit();
  }
}

function wordsOf({ description, value }: { description?: string; value?: unknown }): string {
  return (description ?? String(value)).replace(/\n\s+at [\s\S]*/, '');
}
