import { createHash } from 'node:crypto';
import { WbtError } from '../base/errors.js';
import { newCredential } from '../base/ids.js';
import type { Db } from '../store/database.js';
import { allClients, clientBy, deleteClient, putClient } from '../store/permissions.js';
import type { Right } from '../store/records.js';
import { type Caller, DEFAULT_RIGHTS, OWNER, STDIO_CLIENT } from './caller.js';

export interface ClientSummary {
  name: string;
  rights: Right[];
}

export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Tokens and rights. A token is shown once and kept only as a hash, which is also what is compared. */
export class Clients {
  /** For this machine's own commands; made anew at every start. */
  readonly local = { owner: newCredential(), stdio: newCredential() };

  constructor(private readonly db: Db) {}

  async identify(token: string): Promise<Caller | undefined> {
    const hash = hashOf(token);
    if (hash === hashOf(this.local.owner)) return OWNER;
    const client = hash === hashOf(this.local.stdio) ? await this.stdio() : await clientBy(this.db, 'token_hash', hash);
    return client && { name: client.name, isOwner: false, rights: client.rights };
  }

  async list(): Promise<ClientSummary[]> {
    const others = (await allClients(this.db)).filter(({ name }) => name !== STDIO_CLIENT);
    return [await this.stdio(), ...others].map(({ name, rights }) => ({ name, rights }));
  }

  async create(name: string, rights: Right[]): Promise<string> {
    if ([OWNER.name, STDIO_CLIENT, 'wbt'].includes(name) || (await clientBy(this.db, 'name', name))) {
      throw new WbtError(
        'conflict',
        `The client name "${name}" is taken.`,
        'Choose another, or revoke that client first.',
      );
    }
    const token = newCredential();
    await putClient(this.db, { name, rights, token_hash: hashOf(token) });
    return token;
  }

  async setRights(name: string, rights: Right[]): Promise<void> {
    if (name !== STDIO_CLIENT) await this.require(name);
    await putClient(this.db, { name, rights });
  }

  async revoke(name: string): Promise<void> {
    if (name === STDIO_CLIENT) {
      throw new WbtError(
        'invalid_arguments',
        'The stdio client has no token.',
        'Take its rights with "wbt token rights stdio none".',
      );
    }
    await this.require(name);
    await deleteClient(this.db, name);
  }

  private async stdio(): Promise<ClientSummary> {
    return (await clientBy(this.db, 'name', STDIO_CLIENT)) ?? { name: STDIO_CLIENT, rights: DEFAULT_RIGHTS };
  }

  private async require(name: string): Promise<void> {
    if (await clientBy(this.db, 'name', name)) return;
    throw new WbtError('not_found', `There is no client "${name}".`, '"wbt token list" shows those there are.');
  }
}
