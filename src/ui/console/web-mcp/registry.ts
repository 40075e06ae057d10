/** The browser's side of WebMCP. */

export interface PageTool {
  name: string;
  description: string;
  inputSchema: object;
  annotations: { readOnlyHint: boolean; consequentialHint: boolean; untrustedContentHint: boolean };
  execute(input: Record<string, unknown>): Promise<object>;
}

interface ModelContext {
  registerTool(tool: PageTool, options: { signal: AbortSignal }): unknown;
  /** Older browsers have this, and ignore the signal. */
  unregisterTool?(name: string): void;
}

export const CONSOLE_TOOL_NAMES = { currentPage: 'getCurrentPage', navigate: 'navigate' };

export function modelContext(): ModelContext | undefined {
  return Reflect.get(document, 'modelContext') ?? Reflect.get(navigator, 'modelContext');
}

/** The tools that this page has registered. */
export class Registry {
  private readonly held = new Map<string, { definition: string; abort: AbortController }>();

  constructor(private readonly context: ModelContext) {}

  /** Leaves alone those that have not changed, since an agent may be in the middle of one. */
  offer(tools: readonly PageTool[]): void {
    const wanted = new Map(tools.map((tool) => [tool.name, JSON.stringify(tool)]));
    for (const [name, { definition, abort }] of this.held) {
      if (wanted.get(name) === definition) continue;
      this.held.delete(name);
      abort.abort();
    }
    for (const tool of tools) if (!this.held.has(tool.name)) void this.register(tool);
  }

  /** A refusal costs that tool, and no other. */
  private async register(tool: PageTool): Promise<void> {
    const abort = new AbortController();
    const { signal } = abort;
    this.held.set(tool.name, { definition: JSON.stringify(tool), abort });
    const withdraw = (): unknown => Promise.allSettled([(async () => this.context.unregisterTool?.(tool.name))()]);
    signal.addEventListener('abort', withdraw);
    try {
      await this.context.registerTool(tool, { signal });
    } catch (error) {
      signal.removeEventListener('abort', withdraw);
      if (!signal.aborted) console.warn(`The browser refused the tool ${tool.name}: ${error}`);
    }
  }
}
