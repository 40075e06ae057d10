import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { ENTRY_FILE, packageFile } from '../../dist/base/installation.js';
import { PASSPHRASE, withPassphrase } from '../support/backups.js';
import { useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { newDatabase, POSTGRES_PASSWORD, query } from '../support/postgres.js';
import { runProgram } from '../support/wbt.js';

const ledger = await useSite(startLedger());
const admin = inject('postgres');
const { port } = new URL(admin);
const EMBEDDED = { WBT_DATABASE_URL: '' };
const LEFT = { code: 1, stderr: expect.stringContaining('is not the database that this home last used') };

const add = (wbt, reference) => wbt.run('add_entry', { reference }, { idempotency_key: reference });

describe('a home that moves as the manual says', () => {
  const wbt = useWbt({ postgres: undefined, env: EMBEDDED });
  const url = `postgres://mover:secret@127.0.0.1:${port}/moved`;
  const page = readFileSync(packageFile('docs/workers.md'), 'utf8');
  const [creation, there, back] = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands);

  /** The names differ from the manual's, since this server's own "wbt" is its administrator. */
  async function follow(commands, env) {
    const script = `wbt() { echo "$PASSPHRASE" | "${process.execPath}" "${ENTRY_FILE}" "$@"; }
      createuser() { psql -c "create user mover password 'secret'"; }
      ${commands.replace(/postgres:[^']*/, url).replace(/(createdb.*) wbt$/m, '$1 moved')}`;
    const server = { PGHOST: '127.0.0.1', PGPORT: port, PGUSER: 'wbt', PGPASSWORD: POSTGRES_PASSWORD };
    const { code, stderr } = await runProgram('bash', ['-ec', script.replace('-O wbt', '-O mover')], {
      cwd: wbt.folder,
      env: { ...process.env, ...wbt.env, ...server, PGDATABASE: 'postgres', PASSPHRASE, ...env },
    });
    expect([code, stderr]).toEqual([0, '']);
  }

  test('takes everything to PostgreSQL, and asks nothing', async () => {
    await wbt.import(ledger.definition('add_entry'));
    await wbt.addAccount('ledger', ledger);
    await wbt.operate('token_create', { name: 'laptop', rights: ['run'] });
    await add(wbt, 'M-1');
    await follow(creation + there);
    expect([await add(wbt, 'M-1'), await add(wbt, 'M-2'), await wbt.requests()]).toMatchObject([
      { repeated: true },
      { status: 'succeeded' },
      [],
    ]);
    await wbt.operate('token_revoke', { name: 'laptop' });
    expect(await query(url, 'select count(*)::int from runs')).toEqual([{ count: 2 }]);
  });

  test('does not fall back on the embedded database when its address is deleted', async () => {
    await wbt.stop();
    const address = join(wbt.home, 'database.url');
    renameSync(address, `${address}.away`);
    expect(await wbt.cli(['list'])).toMatchObject(LEFT);
    expect(await withPassphrase(wbt, ['backup', 'old.wbt'])).toMatchObject({ code: 1, error: 'conflict' });
    renameSync(`${address}.away`, address);
  });

  test('brings everything back, and asks nothing', async () => {
    await follow(back, { WBT_DATABASE_URL: url });
    expect([await add(wbt, 'M-2'), await add(wbt, 'M-3'), await wbt.requests()]).toMatchObject([
      { repeated: true },
      { status: 'succeeded' },
      [],
    ]);
    expect((await wbt.cli(['token', 'list'])).stdout).not.toContain('laptop');
    expect(['M-1', 'M-2', 'M-3'].map((reference) => ledger.attempts(reference))).toEqual([1, 1, 1]);
  });

  test('then refuses PostgreSQL by any address, and an older copy of its own database', async () => {
    await wbt.stop();
    expect(await wbt.cli(['list'], { env: { WBT_DATABASE_URL: `${url}?sslmode=disable` } })).toMatchObject(LEFT);
    const [folder, older] = ['database', readdirSync(wbt.home).find((name) => name.startsWith('database.left-'))];
    rmSync(join(wbt.home, folder), { recursive: true });
    renameSync(join(wbt.home, older), join(wbt.home, folder));
    expect(await wbt.cli(['list'])).toMatchObject(LEFT);
  });

  test('gets what was left behind back only by a restore, which asks about the time since', async () => {
    expect(await withPassphrase(wbt, ['backup', '--left-behind', 'old.wbt'])).toMatchObject({ code: 0 });
    expect(await wbt.cli(['list'])).toMatchObject(LEFT);
    const { code, requests } = await withPassphrase(wbt, ['restore', 'old.wbt']);
    expect([code, requests.length > 0]).toEqual([0, true]);
  });
});

describe('a home that the first release has moved, and whose address is deleted', () => {
  const wbt = useWbt({ postgres: undefined, env: EMBEDDED });
  const onPostgres = { env: { WBT_DATABASE_URL: newDatabase(admin) } };
  const inHome = (name) => join(wbt.home, name);
  const forget = (...names) => names.map((name) => rmSync(inHome(name)));

  test('is known by its log, or by its key, and goes on with PostgreSQL', async () => {
    await wbt.addAccount('ledger', ledger);
    await wbt.stop();
    await wbt.cli(['list'], onPostgres);
    await wbt.stop();
    forget('database.json', 'database.url');
    const start = { time: new Date(Date.now() + 60_000), msg: 'The server is ready.' };
    writeFileSync(inHome('server.log'), `${JSON.stringify(start)}\n`);
    const keyFile = readdirSync(wbt.home).find((name) => name.startsWith('vault.key.'));
    renameSync(inHome(keyFile), inHome('hidden'));
    expect(await wbt.cli(['list'])).toMatchObject(LEFT);

    // As if that release had opened the embedded database once more, and found its key gone.
    forget('server.log');
    renameSync(inHome('hidden'), inHome('vault.key.1'));
    expect(await wbt.cli(['list'])).toMatchObject(LEFT);
    expect(await wbt.cli(['list'], onPostgres)).toMatchObject({ code: 0 });
  });
});
