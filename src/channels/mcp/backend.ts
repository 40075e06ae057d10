import type { Directory } from '../../catalog/listing.js';
import type { Reply } from '../../operations/operation.js';
import type { Tool } from '../../operations/tools.js';

/** The operations that an MCP server offers: called in this process, or over HTTP for `wbt mcp`. */
export interface Backend {
  tools(): Promise<Tool[]>;
  directory(after?: string): Promise<Directory>;
  invoke(name: string, args: unknown, signal?: AbortSignal): Promise<Reply>;
}
