import { createHash } from 'node:crypto';
import { open, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { syncFolder } from '../base/files.js';
import { newId } from '../base/ids.js';
import { encrypted } from './encryption.js';
import type { Lock } from './passphrase.js';

/** Takes lines of JSON, and resolves when there is room for more. */
export type Put = (...lines: string[]) => Promise<void>;

/** Most of the bytes are pictures and downloads, on which more effort gains nothing. */
const GZIP = { level: 3, chunkSize: 256 * 1024 };

/** What a backup that was killed has left beside `path`. */
async function removeParts(path: string): Promise<void> {
  const isPart = (name: string): boolean => /^(.*)\.part_[\da-f]{16}$/s.exec(name)?.[1] === basename(path);
  for (const name of (await readdir(dirname(path))).filter(isPart))
    await rm(join(dirname(path), name), { force: true });
}

/** Writes the lines and the end that vouches for them. `path` is replaced only by a whole file. Gives its size. */
export async function writeLines(
  path: string,
  { lock, passphrase }: { lock?: Lock; passphrase?: string },
  fill: (put: Put) => Promise<void>,
): Promise<number> {
  await removeParts(path);
  const temporary = `${path}.${newId('part')}`;
  const file = await open(temporary, 'wx', 0o600);
  const gzip = createGzip(GZIP);
  const hash = createHash('sha256');
  const written = pipeline(gzip, async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of passphrase === undefined ? chunks : encrypted(chunks, passphrase))
      await file.appendFile(chunk);
  });
  const put: Put = (...lines) => {
    const bytes = Buffer.from(`${lines.join('\n')}\n`);
    hash.update(bytes);
    // After a failure the callback may never come.
    return new Promise((resolve, reject) => {
      if (gzip.destroyed) return reject(gzip.errored);
      gzip.once('close', reject);
      gzip.write(bytes, (error) => {
        gzip.off('close', reject);
        return error ? reject(error) : resolve();
      });
    });
  };
  const filled = fill(put).then(
    () => {
      const sha256 = hash.digest('hex');
      gzip.end(`${JSON.stringify({ end: { sha256, hmac: lock?.sign(sha256) } })}\n`);
    },
    (error) => gzip.destroy(error),
  );
  try {
    await written.finally(() => filled);
    await file.sync();
    const { size } = await file.stat();
    await file.close();
    await rename(temporary, path);
    syncFolder(dirname(path));
    return size;
  } finally {
    await file.close();
    await rm(temporary, { force: true });
  }
}
