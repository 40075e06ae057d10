import { OWNER } from '../../access/caller.js';
import { suspendedConnections } from '../../access/suspended.js';
import { newId } from '../../base/ids.js';
import type { Db } from '../../store/database.js';
import type { RequestSubject } from '../../store/records.js';
import { closeRequest, insertRequest, latestOnTopic, type OwnerRequest, retireTopic } from '../../store/requests.js';
import { suspendAll } from '../../store/suspended.js';

/** The two things that a restored home cannot know, and asks its owner: what was written since, and who may connect. */

type Kind = 'restore' | 'access';

const NEVER = new Date('2200-01-01');

export function momentInWords(at: string): string {
  return new Date(at).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short' });
}

/** The question whether anything was written after the backup, until the owner has said that nothing was. */
export async function unconfirmedRestore(db: Db): Promise<OwnerRequest | undefined> {
  const request = await latestOnTopic(db, 'restore');
  return request?.status === 'approved' ? undefined : request;
}

/** It takes the place of the same question of an earlier restore. */
async function ask(db: Db, kind: Kind, message: string, subject: RequestSubject): Promise<OwnerRequest> {
  const earlier = await latestOnTopic(db, kind);
  if (earlier) {
    await closeRequest(db, earlier.id, 'withdrawn', 'wbt');
    await retireTopic(db, earlier.id);
  }
  const request: OwnerRequest = {
    ...{ id: newId('req'), kind, topic: kind, client: OWNER.name, message, subject, screenshot: null },
    ...{ status: 'pending', note: null, answered_by: null, answered_at: null },
    created_at: new Date(),
    expires_at: NEVER,
  };
  await insertRequest(db, request);
  return request;
}

export async function askForConfirmations(db: Db, backupAt: string): Promise<OwnerRequest[]> {
  await suspendAll(db);
  // The backup may be of a home that had lost days of its own.
  const backup_at = (await unconfirmedRestore(db))?.subject.backup_at ?? backupAt;
  const writes = `This home was restored, and does not know what was sent to sites after ${momentInWords(backup_at)}. So a spreadsheet's row or a call with a key now looks for its record on the site first, or asks you. Approve to end these checks, but only if WBT has sent nothing since. Reject to keep them.`;
  const asked = [await ask(db, 'restore', writes, { backup_at })];
  const connections = await suspendedConnections(db);
  if (connections.length === 0) return asked;
  const access = [
    `These could connect on ${momentInWords(backupAt)}, when the restored backup was taken. You may have revoked some since, so none can until you have answered. Approving keeps them, and rejecting revokes them all.`,
    ...connections.map(({ name, label }) => `  ${label} (${name})`),
  ];
  return [...asked, await ask(db, 'access', access.join('\n'), { backup_at: backupAt, connections })];
}
