import { WbtError } from '../base/errors.js';
import { newCredential } from '../base/ids.js';
import { sha256 } from '../base/sha256.js';
import type { Db } from '../store/database.js';
import { allClients, type Client, clientBy, deleteClient, putClient } from '../store/permissions.js';
import type { Right } from '../store/records.js';
import {
  ASSISTANT_CLIENT,
  BROWSER_CLIENT,
  type Caller,
  DEFAULT_RIGHTS,
  OWNER,
  SCHEDULE,
  STDIO_CLIENT,
} from './caller.js';

/** The clients that need no token. */
const BUILT_IN = [STDIO_CLIENT, BROWSER_CLIENT, ASSISTANT_CLIENT];

/** Undefined for a client that there is not. */
export async function rightsOf(db: Db, name: string): Promise<readonly Right[] | undefined> {
  const client = await clientBy(db, 'name', name);
  if (!client) return BUILT_IN.includes(name) ? DEFAULT_RIGHTS : undefined;
  return client.rights.filter((right) => right !== 'answer' || !client.is_suspended);
}

/** Tokens and rights. A token is shown once and kept only as a hash, which is also what is compared. */
export class Clients {
  /** For this machine's own commands; made anew at every start. */
  readonly local = { owner: newCredential(), stdio: newCredential() };

  constructor(private readonly db: Db) {}

  isLocal(token: string | undefined): boolean {
    return token !== undefined && Object.values(this.local).map(sha256).includes(sha256(token));
  }

  async identify(token: string): Promise<Caller | undefined> {
    const hash = sha256(token);
    if (hash === sha256(this.local.owner)) return OWNER;
    if (hash === sha256(this.local.stdio)) return this.builtIn(STDIO_CLIENT);
    const client = await clientBy(this.db, 'token_hash', hash);
    return client && !client.is_suspended ? { name: client.name, isOwner: false, rights: client.rights } : undefined;
  }

  async isSuspended(token: string): Promise<boolean> {
    return (await clientBy(this.db, 'token_hash', sha256(token)))?.is_suspended ?? false;
  }

  async builtIn(name: string): Promise<Caller> {
    return { name, isOwner: false, rights: (await rightsOf(this.db, name)) ?? [] };
  }

  async list(): Promise<(Pick<Client, 'name' | 'rights'> & { suspended?: true })[]> {
    const others = (await allClients(this.db)).filter(({ name }) => !BUILT_IN.includes(name));
    const builtIn = await Promise.all(BUILT_IN.map((name) => this.builtIn(name)));
    return [
      ...builtIn.map(({ name, rights }) => ({ name, rights: [...rights] })),
      ...others.map(({ name, rights, is_suspended }) => ({ name, rights, suspended: is_suspended || undefined })),
    ];
  }

  async create(name: string, rights: Right[]): Promise<string> {
    if ([OWNER.name, SCHEDULE.name, ...BUILT_IN, 'wbt'].includes(name) || (await clientBy(this.db, 'name', name))) {
      throw new WbtError(
        'conflict',
        `The client name "${name}" is taken.`,
        'Choose another, or revoke that client first.',
      );
    }
    const token = newCredential();
    await putClient(this.db, { name, rights, token_hash: sha256(token) });
    return token;
  }

  async setRights(name: string, rights: Right[]): Promise<void> {
    await this.require(name);
    if ([BROWSER_CLIENT, ASSISTANT_CLIENT].includes(name) && rights.includes('answer'))
      throw new WbtError('forbidden', `The ${name} client cannot be given the right "answer".`, 'Nothing was changed.');
    await putClient(this.db, BUILT_IN.includes(name) ? { name, rights, is_suspended: false } : { name, rights });
  }

  async revoke(name: string): Promise<void> {
    if (BUILT_IN.includes(name)) {
      const next = `Take its rights with "wbt token rights ${name} none".`;
      throw new WbtError('invalid_arguments', `The ${name} client has no token.`, next);
    }
    await this.require(name);
    await deleteClient(this.db, name);
  }

  async require(name: string): Promise<void> {
    if (await rightsOf(this.db, name)) return;
    throw new WbtError('not_found', `There is no client "${name}".`, '"wbt token list" shows those there are.');
  }
}
