import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Reply } from '../../operations/operation.js';
import { withinLimit } from '../../operations/tool-call.js';

export function toolResult({ body, isError, image }: Reply): CallToolResult {
  const text = JSON.stringify(withinLimit(body));
  const picture = image === undefined ? [] : [{ type: 'image' as const, data: image, mimeType: 'image/jpeg' }];
  return {
    content: [{ type: 'text', text }, ...picture],
    structuredContent: JSON.parse(text),
    isError: isError || undefined,
  };
}
