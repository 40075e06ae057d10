import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { headline, madeByNewer, systemCode, WbtError } from '../base/errors.js';
import { isRecord, parsedIfJson } from '../base/json.js';
import { decrypted, fileKeyOf } from './encryption.js';
import { ENCRYPTED_FORMAT, type End, endSchema, type Header, headerSchema } from './format.js';

export interface Archive {
  path: string;
  /** Of one that is encrypted. */
  fileKey?: Uint8Array;
}

export interface Inspected extends Archive {
  header: Header;
  end: End;
}

const NEWLINE = 0x0a;
const START_BYTES = 256;
const LONGEST_HEADER = 1024 * 1024;
/** Just under the longest text that JavaScript has. */
const LONGEST_LINE = 500 * 1024 * 1024;

export function damagedBackup(path: string): WbtError {
  const next = 'Copy it again from where it was made, or use another backup.';
  return new WbtError('invalid_backup', `${path} is cut off or was altered. Nothing was changed.`, next);
}

function notABackup(path: string): WbtError {
  const next = 'Give a file as "wbt backup" wrote it, not unpacked. A definition is read by "wbt import".';
  return new WbtError('invalid_backup', `${path} is not a backup of WBT. Nothing was changed.`, next);
}

function unreadable(path: string, error: unknown): WbtError {
  if (systemCode(error) === 'ENOENT') return new WbtError('not_found', `There is no file ${path}.`);
  // Only the system's errors have a call; those of gzip and age are about the content.
  if (!(error instanceof Error && 'syscall' in error)) return damagedBackup(path);
  return new WbtError('invalid_backup', `${path} could not be read: ${headline(error)}.`);
}

/** Each with its line end, if it has one. */
async function* linesOf({ path, fileKey }: Archive, longest: number): AsyncGenerator<Buffer> {
  const packed = fileKey ? decrypted(path, fileKey) : createReadStream(path);
  const chunks = pipeline(packed, createGunzip({ chunkSize: 256 * 1024 }), () => undefined);
  let parts: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, start) + 1) {
        yield Buffer.concat([...parts, chunk.subarray(start, end)]);
        [parts, length, start] = [[], 0, end];
      }
      parts.push(chunk.subarray(start));
      length += chunk.length - start;
      if (length > longest) break;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
  if (length > 0) yield Buffer.concat(parts);
}

async function firstPackedLine(path: string): Promise<string> {
  for await (const line of linesOf({ path }, LONGEST_HEADER)) return line.toString();
  return '';
}

/** The first line, if the file begins as a backup of any format does. */
export async function firstLineOf(path: string): Promise<Record<string, unknown> | undefined> {
  const start = await buffer(createReadStream(path, { end: START_BYTES })).catch((error) => {
    throw unreadable(path, error);
  });
  const isGzip = start.toString('hex', 0, 2) === '1f8b';
  const first = parsedIfJson(isGzip ? await firstPackedLine(path) : (start.toString().split('\n')[0] ?? ''));
  if (!isRecord(first) || !('wbt_backup' in first)) return undefined;
  return isGzip || Number(first.wbt_backup) >= ENCRYPTED_FORMAT ? first : undefined;
}

/** Asks for the passphrase only of a backup that is encrypted. */
export async function openArchive(path: string, askPassphrase: () => Promise<string>): Promise<Archive> {
  const first = await firstLineOf(path);
  if (!first) throw notABackup(path);
  if (Number(first.wbt_backup) > ENCRYPTED_FORMAT)
    throw madeByNewer(path, headerSchema.shape.version.safeParse(first.version).data);
  if (first.wbt_backup !== ENCRYPTED_FORMAT) return { path };
  const fileKey = await fileKeyOf(path, await askPassphrase());
  if (!fileKey) throw damagedBackup(path);
  return { path, fileKey };
}

/** Gives `take` the lines between the first and the last. Only its return says that they are those that were written. */
export async function readBackup(archive: Archive, take?: (line: string) => Promise<void>): Promise<Inspected> {
  const { path, fileKey } = archive;
  const hash = createHash('sha256');
  let header: Header | undefined;
  let last: Buffer | undefined;
  for await (const line of linesOf(archive, LONGEST_LINE)) {
    if (last) {
      hash.update(last);
      if (header) await take?.(last.toString('utf8', 0, last.length - 1));
      else header = headerSchema.safeParse(parsedIfJson(last.toString())).data;
      if (!header) throw damagedBackup(path);
    }
    last = line;
  }
  const end = endSchema.safeParse(parsedIfJson(last?.toString() ?? '')).data?.end;
  if (!header || end?.sha256 !== hash.digest('hex')) throw damagedBackup(path);
  return { path, fileKey, header, end };
}
