import { type Caller, requireRight } from '../access/caller.js';
import { headline, isDiskFull, WbtError } from '../base/errors.js';
import { isRecord, parsedIfJson } from '../base/json.js';
import { parse } from '../base/schema.js';
import { isAnswering } from '../store/database.js';
import { failureOf } from './failure.js';
import { fullDiskError, requireRecordable, requireRoomToAct } from './full-disk.js';
import { OPERATIONS } from './list.js';
import type { Call, Operation, Reply } from './operation.js';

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
    return reply;
  } catch (error) {
    if (error instanceof WbtError) return failureOf(error);
    if (isDiskFull(error)) return failureOf(fullDiskError(call.services));
    const { log, home, db, database } = call.services;
    if (!(await isAnswering(db))) {
      const next = 'Nothing is sent to a site without its record. When the database is back, repeat the same call.';
      return failureOf(new WbtError('database_unavailable', `The database ${database.place} does not answer.`, next));
    }
    // A database error quotes its query's parameters after the first line, so only that line and the frames are kept.
    const frames = error instanceof Error ? error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) : undefined;
    if (!call.signal?.aborted) log.error({ operation: name, error: headline(error), frames }, 'An operation failed.');
    return failureOf(new WbtError('internal', `WBT itself failed: ${headline(error)}`, `${home.log} has the details.`));
  }
}
