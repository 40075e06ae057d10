import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { contentsOf, decrypted, linesOf, PASSPHRASE, rewritten, withPassphrase } from '../support/backups.js';
import { definitionOf, navigate, useSite, useWbt } from '../support/fixtures.js';
import { holds } from '../support/leaks.js';
import { startLedger } from '../support/ledger.js';
import { query, startPostgres } from '../support/postgres.js';
import { atTerminal } from '../support/terminal.js';
import { eventually } from '../support/wbt.js';

const PDF = Buffer.concat([Buffer.from('%PDF-1.4\n'), randomBytes(2_000_000)]);
const ROWS = 'reference\nR-1\nR-2\n';
const ODD = 'Zoë "\\n" \u2028 😀 {"table":"runs"}';

const ledger = await useSite(startLedger());
const postgres = await useSite(startPostgres());
const source = useWbt({ settings: { keep_days: 77, reply_seconds: 90 } });
const file = join(source.folder, 'all.wbt');
/** What is inside it, which is the kind of file that release 0.1.0 wrote. */
const inner = `${file}.gz`;
const known = {};

/** The rows of each table, in an order that does not depend on the database. */
function tablesOf(path) {
  const tables = {};
  let rows = [];
  for (const line of linesOf(path)) {
    if (line.startsWith('{"table"')) rows = tables[JSON.parse(line).table] = [];
    else if (line.startsWith('[')) rows.push(line);
  }
  return Object.fromEntries(Object.entries(tables).map(([name, lines]) => [name, lines.sort()]));
}

beforeAll(async () => {
  await source.addAccount('ledger', ledger);
  await source.import(ledger.definition('add_entry'));
  await source.import(ledger.definition('add_checked', { wbt_automation_mode: 'supervised' }));
  known.written = await source.run('add_entry', { reference: 'B-1' }, { idempotency_key: 'first' });
  await source.run('add_entry', { reference: 'B-0', amount: ODD });
  ledger.routes['GET /statement.pdf'] = ({ reply }) => reply(200, PDF, { 'content-type': 'application/pdf' });
  const steps = [
    navigate(ledger.serve('<a href="/statement.pdf">Get</a>').url),
    { do: 'download', name: 'file', target: 'Get' },
  ];
  known.download = await source.tryOut(definitionOf('get_statement', steps));
  await source.operate('schedule_add', { wbt: 'get_statement', cron: '0 3 29 2 *' });
  known.token = (await source.json('token', 'create', 'desk')).token;
  known.cursor = (await source.operate('wbt_list', { changed_since: '0' })).cursor;

  // One run waits for the owner, one has not reached its form, and a batch waits behind it. All write after the backup.
  const agent = await source.agent();
  known.waiting = await agent.call('add_checked', { reference: 'B-2', idempotency_key: 'waiting' });
  const form = {};
  ledger.onForm = () => new Promise((resolve) => Object.assign(form, { resolve }));
  const running = source.run('add_entry', { reference: 'B-3' }, { idempotency_key: 'running' });
  await eventually(() => form.resolve);
  const batch = source.json('run', 'add_entry', '--each', source.file('rows.csv', ROWS));
  await eventually(async () => (await source.json('runs')).some(({ status }) => status === 'queued'));
  known.backup = await withPassphrase(source, ['backup', 'all.wbt']);
  ledger.onForm = undefined;
  form.resolve();
  known.running = await running;
  [known.row] = await batch;
  await source.approve(known.waiting.request);
  await agent.finished(known.waiting);
  await source.close();
  await decrypted(file);
});

test('a backup is one private, encrypted file with no secret in clear inside, and the runs under way go on', () => {
  expect(known.backup).toMatchObject({
    code: 0,
    path: file,
    bytes: statSync(file).size,
    files: 1,
    rows: { wbts: 3, runs: 6 },
  });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(source.folder).filter((name) => name.startsWith('all'))).toEqual(['all.wbt', 'all.wbt.gz']);
  const key = readFileSync(join(source.home, 'vault.key'), 'utf8').trim();
  const secrets = [ledger.password, ledger.username, ...ledger.sessions, known.token, key, PASSPHRASE];
  expect(readFileSync(file, 'latin1')).toMatch(/^\{"wbt_backup":2\}\nage-encryption.org\/v1\n-> scrypt /);
  expect(holds(gunzipSync(readFileSync(inner)), secrets)).toBe(false);
  expect(holds(readFileSync(join(source.home, 'server.log')), secrets)).toBe(false);
  expect(ledger.entries.map(({ reference }) => reference)).toEqual(['B-1', 'B-3', 'R-1', 'R-2', 'B-2']);
});

describe('a backup of an embedded home, restored into PostgreSQL', async () => {
  const url = await postgres.newDatabase();
  const wbt = useWbt({ isFresh: true, env: { WBT_DATABASE_URL: url } });
  const back = useWbt();

  test('leaves nothing behind when it fails half way', async () => {
    const path = wbt.file(
      'bad.wbt',
      rewritten(inner, (text) => text.replace(/^\["wbt_\w+","get_statement".*\n/m, '')),
    );
    const failed = await withPassphrase(wbt, ['restore', path, '--without-secrets']);
    expect(failed).toMatchObject({ code: 1, message: expect.stringMatching(/foreign key.*Nothing was changed/) });
    expect(await query(url, "select tablename from pg_tables where schemaname in ('public', 'drizzle')")).toEqual([]);
    expect(Object.keys(contentsOf(wbt.home))).toEqual(['server.lock']);
  });

  test('runs the same WBT with no new sign-in', async () => {
    known.restored = await withPassphrase(wbt, ['restore', file], PASSPHRASE.normalize('NFD'));
    expect(known.restored).toMatchObject({ code: 0, files: 1, rows: { wbts: 3, runs: 6 } });
    expect(await wbt.json('run', 'add_entry', '--set', 'reference=B-4')).toMatchObject({ status: 'succeeded' });
    expect([ledger.saved('B-4'), ledger.signIns().length, existsSync(join(wbt.home, 'database'))]).toEqual([
      1,
      1,
      false,
    ]);
  });

  test('has the password too, under a key of its own', async () => {
    ledger.signEveryoneOut();
    expect((await wbt.run('add_entry', { reference: 'B-5' })).status).toBe('succeeded');
    expect([ledger.saved('B-5'), ledger.signIns().length]).toEqual([1, 2]);
    expect(contentsOf(wbt.home)['vault.key']).not.toBe(contentsOf(source.home)['vault.key']);
  });

  test('knows the keys that were spent, and neither runs nor clears what was unfinished', async () => {
    const again = (name, reference, idempotency_key) => wbt.run(name, { reference }, { idempotency_key });
    expect(await again('add_entry', 'B-1', 'first')).toMatchObject({ run_id: known.written.run_id, repeated: true });
    const doubt = { status: 'unknown', written: 'maybe', repeated: true };
    expect(await again('add_checked', 'B-2', 'waiting')).toMatchObject(doubt);
    expect(await again('add_entry', 'B-3', 'running')).toMatchObject(doubt);
    expect(await again('add_entry', 'B-3', undefined)).toMatchObject(doubt);
    expect(known.restored.unknown_runs.sort()).toEqual(
      [known.waiting, known.running, known.row].map(({ run_id }) => run_id).sort(),
    );
    expect((await wbt.requests()).map(({ kind }) => kind)).toEqual(['restore', 'access']);
    expect(await wbt.operate('settle', { run_id: known.running.run_id, written: 'yes' })).toMatchObject({
      status: 'succeeded',
      written: 'yes',
    });
    expect(['B-1', 'B-2', 'B-3'].map(ledger.attempts)).toEqual([1, 1, 1]);
  });

  test('does not send the rows of a batch that was under way', async () => {
    const { stdout } = await wbt.cli(['run', 'add_entry', '--each', wbt.file('rows.csv', ROWS), '--json']);
    expect(JSON.parse(stdout)).toMatchObject([{ status: 'unknown' }, { status: 'unknown' }]);
    expect([known.restored.unknown_rows, ...['R-1', 'R-2'].map(ledger.attempts)]).toEqual([1, 1, 1]);
  });

  test('has the settings, the files and the tokens, and restarts the cursors', async () => {
    expect((await wbt.json('config')).keep_days).toBe(77);
    const { path } = (await wbt.json('runs', known.download.run_id)).data.file;
    expect([path.startsWith(wbt.home), readFileSync(path).equals(PDF)]).toEqual([true, true]);
    for (const request of await wbt.requests()) await wbt.approve(request);
    const headers = { authorization: `Bearer ${known.token}` };
    expect((await fetch(`${wbt.server.url}/api/tools`, { headers })).status).toBe(200);
    await expect(wbt.operate('wbt_list', { changed_since: known.cursor })).rejects.toThrow('another catalog');
  });

  test('has its schedules paused, until the owner resumes them', async () => {
    expect(await wbt.json('schedule')).toMatchObject([{ paused: true, problem: expect.stringMatching(/backup/) }]);
    expect((await wbt.json('schedule', 'resume', 'get_statement')).next_firings).toHaveLength(3);
    await wbt.json('schedule', 'pause', 'get_statement');
  });

  test('is not restored over, running or not', async () => {
    expect((await withPassphrase(wbt, ['restore', file])).message).toContain('A server is running');
    await query(url, "create table notes as select 'mine' as text");
    expect((await withPassphrase(wbt, ['backup', 'server.wbt'])).code).toBe(0);
    await wbt.stop();
    expect(await withPassphrase(wbt, ['restore', file])).toMatchObject({
      error: 'conflict',
      message: expect.stringContaining('holds data'),
    });
    expect(await query(url, 'select count(*)::int from runs')).toEqual([{ count: 9 }]);
  });

  test('comes back into an embedded home row for row, at a terminal, with no server started', async () => {
    const there = join(wbt.folder, 'server.wbt');
    const restoring = atTerminal(back, 'restore', there);
    await restoring.shows(/passphrase/);
    restoring.type(`${PASSPHRASE}\r`);
    const restored = await restoring.ended();
    expect(restored).toMatchObject({
      code: 0,
      screen: expect.stringMatching(/Restored 3 WBTs, 1 account, 9 runs.*Left out.*notes/s),
    });
    const saving = atTerminal(back, 'backup', 'here.wbt');
    for (const question of [/passphrase/, /same again/]) {
      await saving.shows(question);
      saving.type(`${PASSPHRASE}\r`);
    }
    const saved = await saving.ended();
    expect([saved.code, `${restored.screen}${saved.screen}`.includes('marked')]).toEqual([0, false]);
    expect(existsSync(join(back.home, 'server.log'))).toBe(false);
    const anew = { meta: [], secrets: [], notes: [], runs: [], requests: [], clients: [] };
    const [before, after] = (await Promise.all([there, join(back.folder, 'here.wbt')].map(decrypted))).map(tablesOf);
    expect({ ...after, ...anew }).toEqual({ ...before, ...anew });
    expect(after.runs.map((row) => row.replace(back.home, wbt.home))).toEqual(before.runs);
    expect([after.requests.length - before.requests.length, after.clients.length]).toEqual([2, 1]);
    expect(after.runs.join()).toContain('😀');
  });
});

describe('what is refused changes nothing', () => {
  const wbt = useWbt({ isFresh: true });
  const whole = () => readFileSync(file);
  const withWrongByte = (bytes, at) => bytes.map((byte, index) => (index === at ? ~byte : byte));
  /** Where the first of age's pieces of 64 KB ends. */
  const afterOnePiece = () => whole().indexOf('\n', whole().indexOf('\n--- ') + 1) + 1 + 16 + 65_536 + 16;

  test.each([
    ['cut off', () => whole().subarray(0, -1), 'is cut off or was altered'],
    ['cut off between two pieces', () => whole().subarray(0, afterOnePiece()), 'is cut off or was altered'],
    ['cut off in its header', () => whole().subarray(0, 60), 'is cut off or was altered'],
    ['with a wrong byte', () => withWrongByte(whole(), 1_000_000), 'is cut off or was altered'],
    ['of format 1, cut off', () => readFileSync(inner).subarray(0, -1), 'is cut off or was altered'],
    [
      'of format 1, without its last line',
      () => gzipSync(`${linesOf(inner).slice(0, -1).join('\n')}\n`),
      'is cut off or was altered',
    ],
    ['of format 1, with a wrong byte', () => withWrongByte(readFileSync(inner), 5000), 'is cut off or was altered'],
    [
      'of format 1, edited',
      () => gzipSync(`${linesOf(inner).join('\n').replace('supervised', 'autonomous')}\n`),
      'is cut off or was altered',
    ],
    [
      'of format 1, edited, checksum and all',
      () => rewritten(inner, (text) => text.replace('supervised', 'autonomous')),
      'was altered after',
    ],
    ['that is something else', () => JSON.stringify(ledger.definition('other')), 'is not a backup'],
    ['that is empty', () => '', 'is not a backup'],
    ['of a later format', () => '{"wbt_backup":3}\n', 'newer version'],
  ])('a file %s', async (_name, content, words) => {
    const { code, message } = await withPassphrase(wbt, ['restore', wbt.file('given.wbt', content())]);
    expect([code, message, existsSync(wbt.home)]).toEqual([1, expect.stringContaining(words), false]);
  });

  test.each([
    ['of format 1', [inner]],
    ['even without the secrets', [file, '--without-secrets']],
  ])('a wrong passphrase, %s', async (_name, args) => {
    const { code, message } = await withPassphrase(wbt, ['restore', ...args], `${PASSPHRASE}!`);
    expect([code, message, existsSync(wbt.home)]).toEqual([
      1,
      expect.stringContaining("not the backup's passphrase"),
      false,
    ]);
  });

  test('a backup of nothing, with a short passphrase, or over another kind of file', async () => {
    const before = whole();
    expect((await withPassphrase(wbt, ['backup', file])).message).toContain('nothing to back up');
    await source.start();
    expect(await withPassphrase(source, ['backup', file], 'short')).toMatchObject({ code: 2 });
    const letter = source.file('letter.txt', 'Dear all');
    expect((await withPassphrase(source, ['backup', letter])).message).toContain('is not replaced');
    expect([whole().equals(before), readFileSync(letter, 'utf8')]).toEqual([true, 'Dear all']);
    await source.stop();
  });
});

describe('without its passphrase', () => {
  const wbt = useWbt();

  test('a backup of format 1 gives all but the secrets, and writes no file outside the home', async () => {
    const astray = rewritten(inner, (text) => text.replace(/\{"file":".*/, '{"file":"../../astray"}'));
    expect((await withPassphrase(wbt, ['restore', wbt.file('astray.wbt', astray), '--without-secrets'])).error).toBe(
      'invalid_backup',
    );
    expect(existsSync(join(wbt.folder, 'astray'))).toBe(false);
    await wbt.json('restore', inner, '--without-secrets');
    expect((await wbt.json('list')).length).toBe(3);
    expect(await wbt.run('add_entry', { reference: 'B-6' })).toMatchObject({
      status: 'waiting',
      request: { kind: 'secret' },
    });
  });
});
