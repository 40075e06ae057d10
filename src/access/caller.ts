import { WbtError } from '../base/errors.js';
import { RIGHTS, type Right } from '../store/records.js';
import type { Ingress } from './addresses.js';

/** Who is asking. An agent is never the owner, whatever its rights. */
export interface Caller {
  name: string;
  isOwner: boolean;
  rights: readonly Right[];
  /** The signed-in browser, when the owner speaks through the console. */
  browser?: { id: string; ingress: Ingress };
}

export const OWNER: Caller = { name: 'owner', isOwner: true, rights: RIGHTS };

/** Every client of `wbt mcp` goes by this name. */
export const STDIO_CLIENT = 'stdio';

/** Every agent that uses the console's WebMCP tools goes by this name. */
export const BROWSER_CLIENT = 'webmcp';

/** The assistant behind `wbt ask`. */
export const ASSISTANT_CLIENT = 'ask';

/** Every firing of a schedule. Nobody is at hand when it runs, so it is not the owner. */
export const SCHEDULE: Caller = { name: 'schedule', isOwner: false, rights: ['run'] };

export const DEFAULT_RIGHTS: Right[] = ['run', 'teach'];

export function requireRight(caller: Caller, right: Right): void {
  if (caller.rights.includes(right)) return;
  const next =
    right === 'answer'
      ? 'Only the owner decides. Show them the request, and ask them to run its command in a terminal.'
      : `The owner can give it with "wbt token rights ${caller.name} ${[...caller.rights, right].join(',')}".`;
  throw new WbtError('forbidden', `The client "${caller.name}" does not have the right "${right}".`, next);
}

export function isRemote(caller: Caller): boolean {
  return caller.browser?.ingress === 'tunnel';
}

export function requireAtComputer(caller: Caller): void {
  if (!isRemote(caller)) return;
  throw new WbtError('forbidden', 'This cannot be done through the tunnel.', 'Do it at the computer that WBT runs on.');
}

/** A client as the owner knows it, to begin a sentence with. */
export function clientInWords(name: string): string {
  if (name === BROWSER_CLIENT) return 'The agent in your browser';
  if (name === ASSISTANT_CLIENT) return "WBT's assistant";
  if (name === SCHEDULE.name) return 'A schedule';
  return name === STDIO_CLIENT ? 'Your assistant' : `The client "${name}"`;
}
