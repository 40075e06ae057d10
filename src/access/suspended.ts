import type { Db } from '../store/database.js';
import type { Connection } from '../store/records.js';
import { keepOnly, type Suspended, suspendedRows } from '../store/suspended.js';

/** Who could connect when a restored backup was taken, as the owner is asked about them. */

function nameOfClient({ name }: Suspended['clients'][number]): string {
  return `client:${name}`;
}

export async function suspendedConnections(db: Db): Promise<Connection[]> {
  const { clients, logins, recipients } = await suspendedRows(db);
  return [
    ...clients.map((client) => ({
      name: nameOfClient(client),
      label: client.token_hash
        ? `The token of "${client.name}", with the rights: ${client.rights.join(', ') || 'none'}`
        : `The right of "${client.name}" to answer for you`,
    })),
    ...logins
      .filter(({ expires_at }) => expires_at > new Date())
      .map(({ id, label, created_at }) => ({
        name: id,
        label: `${label}, let in on ${created_at.toLocaleDateString('en-GB', { dateStyle: 'long' })}`,
      })),
    ...recipients.map(({ name, address }) => ({
      name,
      // The rest of a webhook's address can be a secret.
      label: name === 'telegram' ? `Telegram, with the user ${address}` : `The webhook at ${new URL(address).origin}`,
    })),
  ];
}

/** Revokes all that are suspended but those named. */
export async function keepConnections(db: Db, names: readonly string[]): Promise<void> {
  const { clients, logins, recipients } = await suspendedRows(db);
  await keepOnly(db, {
    clients: clients.filter((client) => names.includes(nameOfClient(client))),
    logins: logins.filter(({ id }) => names.includes(id)),
    recipients: recipients.filter(({ name }) => names.includes(name)),
  });
}
