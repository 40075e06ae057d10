import { inflateRawSync } from 'node:zlib';

const END_OF_DIRECTORY = Buffer.from('PK\x05\x06', 'latin1');
const DEFLATED = 8;

export interface ZipEntry {
  /** Unpacked, as the archive states it. Reading fails if it turns out to be more. */
  bytes: number;
  read(): Buffer;
}

/** The entries of a zip archive, by name, without unpacking any. It throws on an archive that is not whole. */
export function zipEntries(archive: Buffer): Map<string, ZipEntry> {
  const end = archive.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) throw new Error('it is cut short');
  const entries = new Map<string, ZipEntry>();
  let at = archive.readUInt32LE(end + 16);
  for (let left = archive.readUInt16LE(end + 10); left > 0; left -= 1) {
    const isDeflated = archive.readUInt16LE(at + 10) === DEFLATED;
    const packed = archive.readUInt32LE(at + 20);
    const bytes = archive.readUInt32LE(at + 24);
    const header = archive.readUInt32LE(at + 42);
    const nameEnd = at + 46 + archive.readUInt16LE(at + 28);
    const read = (): Buffer => {
      const start = header + 30 + archive.readUInt16LE(header + 26) + archive.readUInt16LE(header + 28);
      const content = archive.subarray(start, start + packed);
      return isDeflated ? inflateRawSync(content, { maxOutputLength: bytes + 1 }) : content;
    };
    entries.set(archive.toString('utf8', at + 46, nameEnd), { bytes, read });
    at = nameEnd + archive.readUInt16LE(at + 30) + archive.readUInt16LE(at + 32);
  }
  return entries;
}
