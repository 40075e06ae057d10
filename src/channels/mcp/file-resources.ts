import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type Server,
} from '@modelcontextprotocol/server';
import { filesIn, readFileUri } from '../../base/downloaded-file.js';
import { mediaTypeOf } from '../../base/file-names.js';
import { isRecord } from '../../base/json.js';
import { isFailure } from '../../operations/failure.js';
import type { BodyOf } from '../../operations/list.js';
import type { Backend } from './backend.js';

/** A client of an earlier revision refuses a whole result that has a link in it. */
const FIRST_WITH_LINKS = '2025-06-18';
const MOST_LINKS = 20;

export const FILE_TEMPLATE = {
  uriTemplate: 'wbt://runs/{run_id}/files/{name}',
  name: 'run_file',
  title: 'A downloaded file',
  description: 'A file that a run has downloaded. Its "uri" is in the data of the run.',
};

/** Undefined for an address that is not a file's. */
export async function readFileResource(backend: Backend, uri: string): Promise<ReadResourceResult | undefined> {
  const file = readFileUri(uri);
  if (!file) return undefined;
  const { body } = await backend.invoke('run_file', file);
  if (!isFailure(body)) return { contents: [{ uri, ...(body as BodyOf<'run_file'>) }] };
  const message = [body.message, body.next].filter(Boolean).join(' ');
  if (body.error === 'not_found') throw new ResourceNotFoundError(uri, message);
  throw new ProtocolError(ProtocolErrorCode.InvalidRequest, message, { error: body.error });
}

export function withFileLinks(server: Server, result: CallToolResult): CallToolResult {
  const revision = server.getNegotiatedProtocolVersion() ?? FIRST_WITH_LINKS;
  if (revision < FIRST_WITH_LINKS || !isRecord(result.structuredContent)) return result;
  const { data, run_id } = result.structuredContent;
  // A site's tool can answer with something that only looks like a file of the run.
  const links = filesIn(data).flatMap(({ uri, name, bytes }) =>
    uri && readFileUri(uri)?.run_id === run_id
      ? [{ type: 'resource_link' as const, uri, name, mimeType: mediaTypeOf(name), size: bytes }]
      : [],
  );
  return { ...result, content: [...result.content, ...links.slice(0, MOST_LINKS)] };
}
