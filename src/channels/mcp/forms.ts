import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import type { ServerClient } from '../../client/server-client.js';
import type { Reply } from '../../operations/operation.js';
import type { RequestView } from '../../requests/requests.js';

/** A request as a form in the owner's MCP client, and the filled form as an answer. */

type Form = Pick<ElicitRequestFormParams, 'message' | 'requestedSchema'>;
type Properties = Form['requestedSchema']['properties'];

/** Inputs are in small letters, so these cannot clash with one. */
const DECISION_FIELDS: Properties = {
  Decision: { type: 'string', enum: ['approve', 'reject'], default: 'approve' },
  Note: { type: 'string', description: 'If you reject it: why, for the agent.' },
};

const SITE_TOOL_FIELDS: Properties = {
  ...DECISION_FIELDS,
  Decision: {
    type: 'string',
    enum: ['approve', 'always', 'reject'],
    default: 'approve',
    description: '"always" allows this tool on this site from now on, with any input.',
  },
};

const CODE_FIELDS: Properties = { Code: { type: 'string', description: 'The code that the site asks for.' } };

export function formFor({ kind, message, parameters = {} }: RequestView): Form {
  if (kind === 'code')
    return { message, requestedSchema: { type: 'object', properties: CODE_FIELDS, required: ['Code'] } };
  if (kind === 'site_tool') return { message, requestedSchema: { type: 'object', properties: SITE_TOOL_FIELDS } };
  const editable: Properties = {};
  for (const [name, value] of Object.entries(parameters)) {
    if (typeof value === 'string') editable[name] = { type: 'string', default: value };
    if (typeof value === 'number') editable[name] = { type: 'number', default: value };
    if (typeof value === 'boolean') editable[name] = { type: 'boolean', default: value };
  }
  return { message, requestedSchema: { type: 'object', properties: { ...editable, ...DECISION_FIELDS } } };
}

/** Passes the person's answer on as the owner's. Undefined when they closed the form without one. */
export async function forwardAnswer(
  owner: ServerClient,
  request: RequestView,
  { action, content = {} }: ElicitResult,
): Promise<Reply | undefined> {
  if (request.kind === 'code') {
    const code = action === 'accept' ? content.Code : undefined;
    return code ? owner.invoke('wbt_answer', { request_id: request.id, code }) : undefined;
  }
  if (action !== 'accept' && action !== 'decline') return undefined;
  const { Decision, Note, ...given } = content;
  if (action === 'decline' || Decision === 'reject') {
    return owner.invoke('wbt_answer', { request_id: request.id, decision: 'reject', note: Note || undefined });
  }
  const edits = Object.entries(given).filter(([name]) => Object.hasOwn(request.parameters ?? {}, name));
  return owner.invoke('wbt_answer', {
    request_id: request.id,
    decision: Decision === 'always' ? Decision : 'approve',
    parameters: Object.fromEntries(edits),
  });
}
