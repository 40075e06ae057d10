import { randomBytes } from 'node:crypto';
import { renameSync, rmSync } from 'node:fs';
import type { AsyncEntry } from '@napi-rs/keyring';
import { Deadline } from '../base/deadline.js';
import { missingDesktopVariables } from '../base/desktop.js';
import { WbtError } from '../base/errors.js';
import { readIfPresent, syncFolder, writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { idInFile, idOf, KEY_RECORD, keysSetAside } from '../base/key-files.js';
import { hasAnySecret } from '../store/accounts.js';
import type { Db } from '../store/database.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { KEY_BYTES } from './cipher.js';
import { readSealingKey } from './sealing-key.js';

/** Where a key is, and enough to recognise it. */
interface KeyPlace {
  store: 'keyring' | 'file';
  id: string;
}

/** What the database knows. It alone says which key counts, so a change of key is one commit. */
interface KeyRecord extends KeyPlace {
  /** Keys that a rotation has replaced, or made and never used, and that are still to be deleted. */
  unused?: KeyPlace[];
}

export interface VaultKey extends KeyRecord {
  bytes: Buffer;
}

/** Long enough for the owner to unlock a locked keyring. */
const KEYRING_MS = 30_000;

/** Undefined when there is no keyring, or it refuses. */
async function withKeyring<T>(id: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T | undefined> {
  Object.assign(process.env, missingDesktopVariables(process.env));
  if (process.platform === 'linux' && !process.env.DBUS_SESSION_BUS_ADDRESS) return undefined;
  try {
    const keyring = await import('@napi-rs/keyring');
    // Left to itself, the library falls back to a kernel store that a reboot empties.
    const entry = new keyring.AsyncEntry('wbt', `vault-${id}`, { linux: { store: 'secret-service' } });
    return await new Deadline(KEYRING_MS).race(use(entry));
  } catch {
    return undefined;
  }
}

/** Where a new key lies until the database has taken it up. */
export function stagingFile(home: Home): string {
  return `${home.keyFile}.next`;
}

/** Puts the recorded key in its place, if it is new or was set aside for another database's. */
function adoptKeyFile(home: Home, { id, unused = [] }: KeyRecord): void {
  const file = [stagingFile(home), ...keysSetAside(home).map(({ path }) => path)].find((path) => idInFile(path) === id);
  const present = idInFile(home.keyFile);
  if (!file || present === id) return;
  // A key file that this database does not know may still open a backup of another.
  if (present && !unused.some((place) => place.id === present))
    renameSync(home.keyFile, `${home.keyFile}.${Date.now()}`);
  renameSync(file, home.keyFile);
  syncFolder(home.root);
}

async function deleteKey(home: Home, { store, id }: KeyPlace): Promise<boolean> {
  if (store === 'keyring') return (await withKeyring(id, (entry) => entry.deleteCredential())) !== undefined;
  for (const path of [home.keyFile, stagingFile(home)]) if (idInFile(path) === id) rmSync(path);
  return true;
}

/** Reads the recorded key, and finishes or undoes whatever a rotation has left. */
async function readKey(db: Db, home: Home, record: KeyRecord): Promise<VaultKey | undefined> {
  const { store, id, unused = [] } = record;
  if (store === 'file') adoptKeyFile(home, record);
  const text = store === 'file' ? readIfPresent(home.keyFile) : await withKeyring(id, (entry) => entry.getPassword());
  const bytes = keyIn(text, id);
  if (!bytes) return undefined;
  const left: KeyPlace[] = [];
  for (const place of unused) if (!(await deleteKey(home, place))) left.push(place);
  if (left.length < unused.length) await writeMeta(db, KEY_RECORD, { store, id, unused: left });
  return { store, id, unused: left, bytes };
}

function keyIn(text: string | null | undefined, id: string): Buffer | undefined {
  const bytes = Buffer.from(text ?? '', 'base64');
  return idOf(bytes) === id ? bytes : undefined;
}

/** A key by its id, from one of the files or this machine's keyring. */
export async function searchKey(id: string, files: readonly string[]): Promise<Buffer | undefined> {
  const file = files.find((path) => idInFile(path) === id);
  return keyIn(file ? readIfPresent(file) : await withKeyring(id, (entry) => entry.getPassword()), id);
}

/** The id of the key that counts. */
export async function recordedKeyId(db: Db): Promise<string | undefined> {
  return (await readMeta<KeyRecord>(db, KEY_RECORD))?.id;
}

/** The key that counts, from a file or this machine's keyring. It changes nothing, and so is safe beside the server. */
export async function findKey(db: Db, file: string): Promise<VaultKey | undefined> {
  const record = await readMeta<KeyRecord>(db, KEY_RECORD);
  if (!record) return undefined;
  const { id, store } = record;
  const bytes = store === 'file' ? keyIn(readIfPresent(file), id) : await searchKey(id, [file]);
  return bytes && { id, store, bytes };
}

export interface KeyChange {
  mayUseKeyring: boolean;
  /** The key in use, which is deleted once the new one counts. */
  old?: VaultKey;
  /** Runs in the transaction that makes the new key count. */
  reencrypt?(db: Db, bytes: Buffer): Promise<void>;
}

/** Makes a key and commits to it. The next `loadKey` puts its file in place and deletes the old one. */
export async function changeKey(db: Db, home: Home, { mayUseKeyring, old, reencrypt }: KeyChange): Promise<void> {
  const bytes = randomBytes(KEY_BYTES);
  const text = bytes.toString('base64');
  const id = idOf(bytes);
  const announce = async (store: KeyPlace['store']): Promise<void> => {
    if (old)
      await writeMeta(db, KEY_RECORD, { store: old.store, id: old.id, unused: [...(old.unused ?? []), { store, id }] });
  };
  const keep = (entry: AsyncEntry): Promise<string | null> => entry.setPassword(text).then(() => entry.getPassword());
  if (mayUseKeyring) await announce('keyring');
  const isInKeyring = mayUseKeyring && (await withKeyring(id, keep)) === text;
  if (!isInKeyring) {
    if (mayUseKeyring && old?.store === 'keyring') {
      const next = 'Unlock the keyring and try again, or set key_store to "file".';
      throw new WbtError('key_unavailable', 'The OS keyring did not take the new key. Nothing was changed.', next);
    }
    await announce('file');
    writeAtomically(stagingFile(home), `${text}\n`);
    syncFolder(home.root);
  }
  const unused = old ? [...(old.unused ?? []), { store: old.store, id: old.id }] : [];
  await db.transaction(async (transaction) => {
    await reencrypt?.(transaction, bytes);
    await writeMeta(transaction, KEY_RECORD, { store: isInKeyring ? 'keyring' : 'file', id, unused });
  });
}

function keyIsMissing(home: Home, record: KeyRecord | undefined): WbtError {
  const inKeyring = record?.store === 'keyring';
  return new WbtError(
    'key_unavailable',
    `The vault's key ${inKeyring ? 'could not be read from the OS keyring' : `is not in ${home.keyFile}`}. Nothing was changed.`,
    `${inKeyring ? 'Sign in to the desktop and unlock the keyring' : 'Put the file back'}, then try again. If the key is lost for good, "wbt secret rotate --key-is-lost" deletes the secrets and starts anew.`,
  );
}

/** The vault's key. A new one is made only while there is nothing that the old one is needed for. */
export async function loadKey(db: Db, home: Home, mayUseKeyring: boolean): Promise<VaultKey> {
  const read = async (): Promise<VaultKey | undefined> => {
    const record = await readMeta<KeyRecord>(db, KEY_RECORD);
    return record && readKey(db, home, record);
  };
  let key = await read();
  if (!key && !(await hasAnySecret(db)) && !(await readSealingKey(db))) {
    await changeKey(db, home, { mayUseKeyring });
    key = await read();
  }
  if (!key) throw keyIsMissing(home, await readMeta(db, KEY_RECORD));
  return key;
}
