import { type Caller, requireRight } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { isRecord, parsedIfJson } from '../base/json.js';
import { withoutSealed } from '../base/masking.js';
import { parse } from '../base/schema.js';
import { failureOf } from './failure.js';
import { requireRecordable, requireRoomToAct } from './full-disk.js';
import { OPERATIONS } from './list.js';
import type { Call, Operation, Reply } from './operation.js';
import { toWbtError } from './unexpected-error.js';

const STRUCTURED_ARGUMENTS = [
  'parameters',
  'steps',
  'inputs',
  'verify',
  'origins',
  'actions',
  'input',
  'plan',
  'output_schema',
];

function requireAllowed({ name, who }: Operation, caller: Caller): void {
  if (caller.isOwner || who === 'anyone') return;
  if (who === 'owner')
    throw new WbtError('forbidden', `Only the owner can do "${name}".`, 'Ask them to use the wbt command.');
  requireRight(caller, who);
}

/** Models send null for an argument that they mean to leave out, and some clients send a list or object as JSON text. */
function tidied(args: unknown): unknown {
  if (!isRecord(args)) return args ?? {};
  const given = Object.entries(args).filter(([, value]) => value !== null);
  return Object.fromEntries(
    given.map(([key, value]) => [
      key,
      typeof value === 'string' && STRUCTURED_ARGUMENTS.includes(key) ? parsedIfJson(value) : value,
    ]),
  );
}

/** The one pipeline: who may, then what is well formed, then the operation. It never throws. */
export async function invoke(call: Call, name: string, args: unknown): Promise<Reply> {
  try {
    const operation = (OPERATIONS as readonly Operation[]).find((candidate) => candidate.name === name);
    if (!operation) throw new WbtError('not_found', `There is no tool "${name}".`, 'List the tools again.');
    requireAllowed(operation, call.caller);
    if (operation.effect === 'acts') requireRoomToAct(call.services);
    const reply = await operation.run(call, parse(operation.input, tidied(args), 'invalid_arguments'));
    if (operation.who === 'owner' && operation.effect === 'records') call.services.ownerChanged.emit();
    requireRecordable(call.services, reply);
    return { ...reply, body: withoutSealed(reply.body) };
  } catch (error) {
    return withoutSealed(failureOf(await toWbtError(call.services, error, { name, signal: call.signal })));
  }
}
