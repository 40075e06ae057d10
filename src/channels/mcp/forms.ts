import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import type { ServerClient } from '../../client/server-client.js';
import type { Reply } from '../../operations/operation.js';
import type { RequestView } from '../../requests/requests.js';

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

export function formFor({ kind, message, parameters = {} }: RequestView): Form {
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
  const { Decision, Note, ...given } = content;
  const choices = ['approve', 'reject', ...(request.kind === 'site_tool' ? ['always'] : [])];
  if (action !== 'accept' || !choices.includes(String(Decision))) return undefined;
  if (Decision === 'reject') {
    return owner.invoke('wbt_answer', { request_id: request.id, decision: 'reject', note: Note || undefined });
  }
  const asked = request.parameters ?? {};
  const edits = Object.entries(given).filter(([name, value]) => Object.hasOwn(asked, name) && value !== asked[name]);
  return owner.invoke('wbt_answer', {
    request_id: request.id,
    decision: Decision,
    parameters: Object.fromEntries(edits),
  });
}
