import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test, vi } from 'vitest';
import { openEmbedded } from '../../src/store/embedded.js';
import { readMeta, writeMeta } from '../../src/store/meta.js';
import { seal, unseal } from '../../src/vault/cipher.js';

test('promise 6: a commit is synced to disk before it is acknowledged', async () => {
  const folder = fs.mkdtempSync(join(inject('scratch'), 'sync-'));
  fs.cpSync(join(inject('scratch'), 'database'), folder, { recursive: true });
  const { db, close } = await openEmbedded(folder);
  const synced = [];
  const fsync = vi
    .spyOn(fs, 'fsyncSync')
    .mockImplementation((file) => synced.push(fs.readlinkSync(`/proc/self/fd/${file}`)));
  await writeMeta(db, 'key', { text: 'a\0b \ud800 \\u0000 😀', digits: '123' });
  fsync.mockRestore();
  expect(synced).toContainEqual(expect.stringContaining('pg_wal'));
  expect(await readMeta(db, 'key')).toEqual({ text: 'a\ufffdb \ufffd \\u0000 😀', digits: '123' });
  await close();
});

test('promise 4: a sealed secret opens only with its key, account, origin and name, and only unchanged', () => {
  const key = randomBytes(32);
  const binding = ['account', 'https://example.com', 'password'];
  const sealed = seal(key, binding, 'sesame');
  expect(unseal(key, binding, sealed)).toBe('sesame');
  expect(seal(key, binding, 'sesame')).not.toBe(sealed);
  expect(unseal(randomBytes(32), binding, sealed)).toBeUndefined();
  for (const index of binding.keys()) expect(unseal(key, binding.with(index, 'other'), sealed)).toBeUndefined();
  expect(unseal(key, binding, sealed.slice(0, -2))).toBeUndefined();
});
