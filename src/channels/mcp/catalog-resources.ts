import {
  type ListResourcesResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import { isFailure } from '../../operations/failure.js';
import type { Reply } from '../../operations/operation.js';
import type { Backend } from './backend.js';

const ROOT = 'wbt://wbts';
const mimeType = 'application/json';
const NUMBERS = ['limit', 'offset'];

const CATALOG = { uri: ROOT, name: 'wbt_catalog', description: 'The WBTs, as wbt_list gives them.', mimeType };

export const CATALOG_TEMPLATES = [
  { uriTemplate: `${ROOT}/{wbt}`, name: 'wbt', description: 'One WBT by name or id, as wbt_get gives it.', mimeType },
  {
    uriTemplate: `${ROOT}{?q,pattern,limit,offset,changed_since}`,
    name: 'wbt_search',
    description: 'A search of the WBTs, or their changes, as wbt_list gives them.',
    mimeType,
  },
];

export async function listCatalog(backend: Backend, cursor: string | undefined): Promise<ListResourcesResult> {
  const { wbts, last } = await backend.directory(cursor);
  const resources = wbts.map(({ id, name, description }) => ({ uri: `${ROOT}/${id}`, name, description, mimeType }));
  return { resources: cursor === undefined ? [CATALOG, ...resources] : resources, nextCursor: last };
}

function ask(backend: Backend, uri: string): Promise<Reply> | undefined {
  if (uri.startsWith(`${ROOT}/`)) return backend.invoke('wbt_get', { wbt: uri.slice(ROOT.length + 1) });
  if (uri !== ROOT && !uri.startsWith(`${ROOT}?`)) return undefined;
  const given = [...new URLSearchParams(uri.slice(ROOT.length))];
  const args = given.map(([key, value]) => [key, NUMBERS.includes(key) && /^\d+$/.test(value) ? Number(value) : value]);
  return backend.invoke('wbt_list', Object.fromEntries(args));
}

/** Undefined for an address that is not the catalog's. */
export async function readCatalog(backend: Backend, uri: string): Promise<ReadResourceResult | undefined> {
  const { body } = (await ask(backend, uri)) ?? {};
  if (!body) return undefined;
  if (!isFailure(body)) return { contents: [{ uri, mimeType, text: JSON.stringify(body) }] };
  const words = [body.message, body.next].filter(Boolean).join(' ');
  if (body.error === 'not_found') throw new ResourceNotFoundError(uri, words);
  const code = body.error === 'invalid_arguments' ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError;
  throw new ProtocolError(code, words);
}
