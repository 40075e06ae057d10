import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import { WbtError } from '../../base/errors.js';
import type { ServerClient } from '../../client/server-client.js';
import { failureOf } from '../../operations/failure.js';
import type { Reply } from '../../operations/operation.js';
import type { RequestView } from '../../requests/requests.js';
import { rowsInWords, rowsNamed } from '../../requests/rows.js';

/** A request as a form in the owner's MCP client, and the filled form as an answer. */

type Form = Pick<ElicitRequestFormParams, 'message' | 'requestedSchema'>;
type Properties = Form['requestedSchema']['properties'];

/** Inputs are in small letters, so these cannot clash with one. The decision has no default, which a client could send by itself. */
const DECISION_FIELDS: Properties = {
  Decision: { type: 'string', enum: ['approve', 'reject'] },
  Note: { type: 'string', description: 'If you reject it: why, for the agent.' },
};

const SITE_TOOL_FIELDS: Properties = {
  ...DECISION_FIELDS,
  Decision: {
    type: 'string',
    enum: ['approve', 'always', 'reject'],
    description: '"always" allows this tool on this site from now on, with any input.',
  },
};

const CODE_FIELDS: Properties = { Code: { type: 'string', description: 'The code that the site asks for.' } };

const ROW_FIELDS: Properties = {
  Strike: { type: 'string', description: 'The numbers of the rows that are not to be written, as in 2,5-7.' },
  ...DECISION_FIELDS,
};

const REJECTION_FIELDS: Properties = { ...DECISION_FIELDS, Decision: { type: 'string', enum: ['reject'] } };

/** A client's dialog may cut off a longer message, or not scroll. */
const MOST_SHOWN = { rows: 30, characters: 4000 };

function canShowRows({ message, rows = [] }: RequestView): boolean {
  return (
    rows.length === 0 ||
    (rows.length <= MOST_SHOWN.rows && (message + rowsInWords(rows)).length <= MOST_SHOWN.characters)
  );
}

function formForRows(request: RequestView, rows: NonNullable<RequestView['rows']>): Form {
  const { id, message, url } = request;
  const elsewhere = `They are too many to show here. Read and approve them in the console, at ${url}, which "wbt open ${id}" opens.`;
  const [list, properties] = canShowRows(request) ? [rowsInWords(rows), ROW_FIELDS] : [elsewhere, REJECTION_FIELDS];
  return { message: `${message}\n\n${list}`, requestedSchema: { type: 'object', properties, required: ['Decision'] } };
}

/** An agent is not told an approval's rows, but the person at its client is. Undefined if it no longer waits. */
export async function asOwnerSees(owner: ServerClient, request: RequestView): Promise<RequestView | undefined> {
  if (!request.has_begun) return request;
  return (await owner.call('wbt_requests', { request_id: request.id })).requests[0];
}

export function formFor(request: RequestView): Form {
  const { kind, message, rows, has_begun } = request;
  if (rows) return formForRows(request, rows);
  const parameters = has_begun ? {} : (request.parameters ?? {});
  if (kind === 'code')
    return { message, requestedSchema: { type: 'object', properties: CODE_FIELDS, required: ['Code'] } };
  if (kind === 'site_tool')
    return { message, requestedSchema: { type: 'object', properties: SITE_TOOL_FIELDS, required: ['Decision'] } };
  const editable: Properties = {};
  for (const [name, value] of Object.entries(parameters)) {
    if (typeof value === 'string') editable[name] = { type: 'string', default: value };
    if (typeof value === 'number') editable[name] = { type: 'number', default: value };
    if (typeof value === 'boolean') editable[name] = { type: 'boolean', default: value };
  }
  return {
    message,
    requestedSchema: { type: 'object', properties: { ...editable, ...DECISION_FIELDS }, required: ['Decision'] },
  };
}

async function approveRows(
  owner: ServerClient,
  request_id: string,
  rows: NonNullable<RequestView['rows']>,
  struck: string,
): Promise<Reply> {
  try {
    return await owner.invoke('wbt_answer', { request_id, decision: 'approve', strike: rowsNamed(struck, rows) });
  } catch (error) {
    if (error instanceof WbtError) return failureOf(error);
    throw error;
  }
}

/** Passes the person's answer on as the owner's. Undefined without a choice: clients accept a skipped form, and decline with nobody there. */
export async function forwardAnswer(
  owner: ServerClient,
  request: RequestView,
  { action, content = {} }: ElicitResult,
): Promise<Reply | undefined> {
  if (request.kind === 'code') {
    const code = action === 'accept' ? content.Code : undefined;
    return code ? owner.invoke('wbt_answer', { request_id: request.id, code }) : undefined;
  }
  const { Decision, Note, Strike = '', ...given } = content;
  const choices = [
    'reject',
    ...(canShowRows(request) ? ['approve'] : []),
    ...(request.kind === 'site_tool' ? ['always'] : []),
  ];
  if (action !== 'accept' || !choices.includes(String(Decision))) return undefined;
  if (Decision === 'reject') {
    return owner.invoke('wbt_answer', { request_id: request.id, decision: 'reject', note: Note || undefined });
  }
  if (request.rows) return approveRows(owner, request.id, request.rows, String(Strike));
  const asked = request.has_begun ? {} : (request.parameters ?? {});
  const edits = Object.entries(given).filter(([name, value]) => Object.hasOwn(asked, name) && value !== asked[name]);
  return owner.invoke('wbt_answer', {
    request_id: request.id,
    decision: Decision,
    parameters: Object.fromEntries(edits),
  });
}
