import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, inject, test, vi } from 'vitest';
import { homeAt } from '../../src/base/home.js';
import { Secret } from '../../src/base/secret.js';
import { accountNamed, insertAccount, sealedSecret } from '../../src/store/accounts.js';
import { openEmbedded } from '../../src/store/embedded.js';
import { unseal } from '../../src/vault/cipher.js';
import { newKeyPair, openSealed, sealCredentials } from '../../src/vault/sealing/sealing.js';
import { Vault } from '../../src/vault/vault.js';

const keyring = vi.hoisted(() => Object.assign(new Map(), { isLocked: false }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(_service, name) {
      if (keyring.isLocked) throw new Error('Locked.');
      this.setPassword = async (text) => void keyring.set(name, text);
      this.getPassword = async () => keyring.get(name);
      this.deleteCredential = async () => keyring.delete(name);
    }
  },
}));
vi.stubEnv('DBUS_SESSION_BUS_ADDRESS', 'disabled:');
afterAll(() => vi.unstubAllEnvs());

const home = homeAt(mkdtempSync(join(inject('scratch'), 'vault-')));
cpSync(join(inject('scratch'), 'database'), home.database, { recursive: true });
const { db, close } = await openEmbedded(home.database);
afterAll(close);

const origin = 'https://site.example';
const binding = { origin, requestId: 'req_1' };
const credentials = { username: 'ada', password: 'pw' };
const vaultWith = (key_store, handle = db) => new Vault(handle, home, () => ({ key_store }));
const keyFiles = () => readdirSync(home.root).filter((name) => name.startsWith('vault.key'));
const read = async (vault, name) => (await vault.release(account, name, origin))?.reveal();

await insertAccount(db, { id: 'acc_1', name: 'site', origin, sign_in: { url: origin } });
const account = await accountNamed(db, 'site');
await vaultWith('file').store(account, 'password', new Secret('kept'));
await vaultWith('file').store(account, 'login', new Secret('cookies'));
const sealed = await sealCredentials({ ...binding, publicKey: await vaultWith('file').publicKey() }, credentials);

/** The database as a process sees it that dies at its nth statement. The vault cleans up after no error. */
function dyingAt(countdown, handle = db) {
  return new Proxy(handle, {
    get(target, name) {
      if (!['select', 'insert', 'transaction'].includes(name)) return target[name];
      countdown.left -= 1;
      if (countdown.left < 0) throw new Error('Crashed.');
      if (name !== 'transaction') return target[name].bind(target);
      return (work) => target.transaction((inner) => work(dyingAt(countdown, inner)));
    },
  });
}

describe('rotating the key', () => {
  test.each([
    ['file', 'file'],
    ['file', 'auto'],
    ['auto', 'auto'],
    ['auto', 'file'],
  ])('from %s to %s, a crash at any point loses nothing and leaves one key', async (from, to) => {
    for (let point = 0, isDone = false; !isDone; point += 1) {
      const { key: old } = await vaultWith(from).rotate(false);
      isDone = await vaultWith(to, dyingAt({ left: point }))
        .rotate(false)
        .then(Boolean, (error) => expect(error.message).toBe('Crashed.') && false);
      const restarted = vaultWith(to);
      expect([await read(restarted, 'password'), await read(restarted, 'login')]).toEqual(['kept', 'cookies']);
      expect(await restarted.openSealed(binding, sealed)).toEqual(credentials);
      const keys = [
        ...keyring.values(),
        ...keyFiles().map((name) => readFileSync(join(home.root, name), 'utf8').trim()),
      ];
      expect(keys).toEqual([(await restarted.key()).bytes.toString('base64')]);
      const stored = await sealedSecret(db, account.id, 'password');
      if (isDone)
        expect([point > 10, unseal(old.bytes, [account.id, origin, 'password'], stored)]).toEqual([true, undefined]);
    }
  });

  test('stores and reads at the same time all count', async () => {
    const vault = vaultWith('file');
    const rounds = ['1', '2', '3', '4', '5'].map((value) =>
      Promise.all([read(vault, 'password'), vault.rotate(false), vault.store(account, 'username', new Secret(value))]),
    );
    expect((await Promise.all(rounds)).map(([password]) => password)).toEqual(Array(5).fill('kept'));
    expect(await read(vaultWith('file'), 'username')).toBe('5');
  });

  test('a keyring that has been locked does not move the key into a file', async () => {
    const vault = vaultWith('auto');
    await vault.rotate(false);
    keyring.isLocked = true;
    await expect(vault.rotate(false)).rejects.toThrow('did not take the new key');
    await expect(vault.rotate(false)).rejects.toThrow('could not be read');
    keyring.isLocked = false;
    expect([await read(vault, 'password'), keyFiles()]).toEqual(['kept', []]);
  });

  test('secrets are given up only on request, and only when the key is gone', async () => {
    expect(await vaultWith('file').rotate(true)).toMatchObject({ reencrypted: 3, deleted: 0 });
    rmSync(home.keyFile);
    const vault = vaultWith('file');
    await expect(vault.rotate(false)).rejects.toThrow('is not in');
    expect(await vault.rotate(true)).toMatchObject({ reencrypted: 0, deleted: 3 });
    expect(await read(vault, 'password')).toBeUndefined();
    await expect(vault.openSealed(binding, sealed)).rejects.toThrow('foreign');
  });
});

describe('a sealed text', async () => {
  const keys = await newKeyPair();
  const sealing = (password) =>
    sealCredentials({ ...binding, publicKey: keys.publicKey }, { username: 'ada', password });

  test("does not tell the password's length", async () => {
    expect((await sealing('x')).length).toBe((await sealing('x'.repeat(50))).length);
  });

  test.each(['\r\n', ' ', '\\n', '<br>', '&nbsp;', '\u200b', '-\n', '**', '`\n`'])(
    'survives %j inside',
    async (noise) => {
      const text = (await sealing(' pä"ss 🔑 ')).replace(/.{7}/g, `$&${noise}`);
      expect((await openSealed(keys, binding, `“W${text.slice(1)}”, 10 thanks`)).password).toBe(' pä"ss 🔑 ');
    },
  );
});
