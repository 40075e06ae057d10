import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fc from 'fast-check';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ settings: { listed_tools: 3 } });
const other = useWbt();
const site = await useSite(startSite({ 'GET /': page('<dl><dt>Stock</dt><dd>7</dd></dl>') }));
const ledger = await useSite(startLedger());
const modern = { versionNegotiation: { mode: 'auto' } };
let agent;

const chore = (name, rest) => definitionOf(name, [navigate(`${site.origin}/`), collect('stock', 'Stock')], rest);
const publish = (name, rest) => wbt.operate('import', { definition: chore(name, rest) });
const list = (args) => agent.call('wbt_list', args);
const manage = (action, name, rest) => agent.call('wbt_manage', { action, wbt: name, ...rest });
const namesIn = ({ wbts }) => wbts.map(({ name }) => name);
const ownTools = (tools) => tools.map(({ name }) => name).filter((name) => !name.startsWith('wbt_'));
const listedTools = async () => ownTools((await agent.client.listTools()).tools);
const decide = ({ request }, decision, note) => wbt.operate('wbt_answer', { request_id: request.id, decision, note });

async function rename(name, to) {
  await agent.teach('edit', { wbt: name });
  await agent.teach('set', { name: to });
  await agent.teach('publish');
}

beforeAll(async () => {
  agent = await wbt.agent();
});

beforeEach(async () => {
  for (const { id } of (await wbt.operate('wbt_list', { limit: 200 })).wbts) await wbt.operate('remove', { wbt: id });
});

describe('searching', () => {
  test('ranks by name, description and fields, and follows edits, renames and removals', async () => {
    const field = collect('stock', 'Stock', { description: 'The invoice total' });
    await publish('by_field', { pages: [{ name: 'Page', steps: [navigate(`${site.origin}/`), field] }] });
    await publish('by_description', { description: 'Fetch an invoice.' });
    await publish('send_invoice');
    await publish('unrelated');
    expect(namesIn(await list({ q: 'the invoice' }))).toEqual(['send_invoice', 'by_description', 'by_field']);
    expect(await list({ q: 'invoice', pattern: '^BY_', limit: 1, offset: 1 })).toMatchObject({
      total: 2,
      wbts: [{ name: 'by_field' }],
    });
    expect(namesIn({ wbts: await wbt.json('list', 'invoice', '--pattern', 'fetch') })).toEqual(['by_description']);

    await publish('by_description', { description: 'Fetch a receipt.' });
    await wbt.operate('remove', { wbt: 'send_invoice' });
    await rename('unrelated', 'pay_invoice');
    expect(namesIn(await list({ q: 'invoice' }))).toEqual(['pay_invoice', 'by_field']);
    expect((await agent.call('wbt_get', { wbt: 'unrelated' })).error).toBe('not_found');
  });

  test('no pattern hangs the server', async () => {
    await publish('long', { description: `${'a'.repeat(1999)}!` });
    expect((await list({ pattern: '(a+)+$' })).total).toBe(0);
    for (const pattern of ['(.*a.*b?){1000}$', '(?=a)', '('])
      expect(await list({ pattern })).toMatchObject({ isError: true, error: 'invalid_arguments' });
  });

  test('a page ends where a result is full, and the pages hold every WBT once', async () => {
    const names = Array.from({ length: 14 }, (_, index) => `wordy_${index + 10}`);
    for (const name of names) await publish(name, { description: 'Many words. '.repeat(160) });
    const first = await list({ q: 'words' });
    const second = await list({ q: 'words', offset: first.wbts.length });
    expect(first.next).toContain(`offset ${first.wbts.length}`);
    expect(first.truncated).toBeUndefined();
    expect([...namesIn(first), ...namesIn(second)]).toEqual(names);
  });
});

describe('the change feed', () => {
  test('shows a rename under the same id, and a WBT made anew under another, across a crash', async () => {
    const [renamed, dropped] = [await publish('before'), await publish('again'), await publish('untouched')];
    const { cursor } = await list();
    await rename('before', 'after');
    const anew = await wbt.operate('remove', { wbt: 'again' }).then(() => publish('again'));
    await wbt.operate('remove', { wbt: (await publish('brief')).id });
    const changes = await list({ changed_since: cursor });
    expect(changes).toMatchObject({
      wbts: [{ id: renamed.id, name: 'after', revision: 2 }, { id: anew.id }],
      removed: [dropped.id, expect.any(String)],
      total: 4,
    });

    await wbt.crash();
    expect(await list({ changed_since: cursor })).toEqual(changes);
    expect(await list({ changed_since: changes.cursor })).toMatchObject({ total: 0, cursor: changes.cursor });
    await publish('later');
    expect(namesIn(await list({ changed_since: changes.cursor }))).toEqual(['later']);
    expect(namesIn(await list({ q: 'untouched' }))).toEqual(['untouched']);
  });

  test('shows a change of health, but not one more success', async () => {
    const { url, path } = site.serve('<dl><dt>Stock</dt><dd>7</dd></dl>');
    await publish('probe', { pages: [{ name: 'Page', steps: [navigate(url), collect('stock', 'Stock')] }] });
    let { cursor } = await list();
    const newsOfRun = async () => {
      await agent.finished(await agent.call('probe'));
      const changes = await list({ changed_since: cursor });
      cursor = changes.cursor;
      return changes.wbts.map(({ health }) => health.status);
    };
    expect(await newsOfRun()).toEqual(['ok']);
    expect(await newsOfRun()).toEqual([]);
    site.routes[`GET ${path}`] = page('<h1>Moved</h1>');
    expect(await newsOfRun()).toEqual(['needs_repair']);
    expect((await manage('runs', 'probe')).runs.map(({ status }) => status)).toEqual([
      'broken',
      'succeeded',
      'succeeded',
    ]);
  });

  test('refuses a cursor that is malformed, foreign or ahead, and what would hide changes', async () => {
    const { cursor } = await list();
    const foreign = (await other.operate('wbt_list', {})).cursor;
    for (const [args, words] of [
      [{ changed_since: 'yesterday' }, 'is not a cursor'],
      [{ changed_since: foreign }, 'another catalog'],
      [{ changed_since: `${cursor}99` }, 'another copy'],
      [{ changed_since: cursor, offset: 1 }, 'cannot go with'],
      [{ changed_since: cursor, q: 'stock' }, 'cannot go with'],
    ])
      expect(await list(args)).toMatchObject({ error: 'invalid_arguments', message: expect.stringContaining(words) });
  });

  test.each([1, 2, 3])('a copy kept in small pages misses nothing under concurrent edits (seed %i)', async (seed) => {
    const edit = fc.record({
      act: fc.constantFrom('publish', 'publish', 'publish', 'remove', 'pin', 'revert'),
      name: fc.constantFrom(...'abcdefghijkl').map((letter) => `chore_${letter}`),
    });
    const scripts = fc.sample(fc.array(edit, { minLength: 25, maxLength: 25 }), { seed, numRuns: 4 });
    const perform = ({ act, name }, index) => {
      if (act === 'publish') return publish(name, { description: `Edition ${index}.` });
      const more = { pin: { pinned: index % 2 === 0 }, revert: { revision: 1 } };
      return wbt.operate(act, { wbt: name, ...more[act] });
    };
    const lostRace = (error) => expect(['not_found', 'conflict']).toContain(error.code);
    const copy = new Map();
    let cursor = '0';
    const readPage = async () => {
      const changes = await list({ changed_since: cursor, limit: seed + 1 });
      for (const entry of changes.wbts) copy.set(entry.id, entry);
      for (const id of changes.removed) copy.delete(id);
      cursor = changes.cursor;
      return changes.next;
    };
    const catchUp = async () => (await readPage()) && catchUp();

    await catchUp();
    let writing = scripts.length;
    const writers = scripts.map(async (script) => {
      try {
        for (const [index, step] of script.entries()) await perform(step, index).catch(lostRace);
      } finally {
        writing -= 1;
      }
    });
    while (writing > 0) await readPage();
    await Promise.all(writers);
    await catchUp();
    const { wbts } = await list();
    expect(wbts.length).toBeGreaterThan(0);
    expect(copy).toEqual(new Map(wbts.map((entry) => [entry.id, entry])));
  });
});

describe('the tool list', () => {
  test('has the pinned and then the newest, and the others can still be called', async () => {
    for (const name of ['one', 'two', 'three', 'four', 'five']) await publish(name);
    expect(await listedTools()).toEqual(['five', 'four', 'three']);
    expect(await agent.finished(await agent.call('one'))).toMatchObject({ data: { stock: '7' } });
    expect(await listedTools()).toEqual(['five', 'four', 'three']);

    expect(await manage('pin', 'two')).toMatchObject({ pinned: true, listed: true });
    await wbt.json('pin', 'one');
    await publish('six');
    await wbt.stop();
    expect(await listedTools()).toEqual(['two', 'one', 'six']);
    await manage('pin', 'three');
    expect(await manage('pin', 'four')).toMatchObject({ listed: false, next: expect.stringContaining('listed_tools') });
    await wbt.json('unpin', 'two');
    expect(await listedTools()).toEqual(['one', 'three', 'four']);
  });

  test.each([
    ['stdio', (options) => wbt.agent(options)],
    ['HTTP', (options) => wbt.httpAgent('listener', undefined, { ...modern, ...options })],
  ])('announces a pin and a new limit over %s', async (_transport, connect) => {
    for (const name of ['one', 'two', 'three', 'four']) await publish(name);
    let heard = [];
    const onChanged = (_error, tools) => {
      heard = ownTools(tools ?? []);
    };
    const { client } = await connect({ listChanged: { tools: { debounceMs: 0, onChanged } } });
    await client.listTools();
    await manage('pin', 'one');
    await eventually(() => String(heard) === 'one,four,three');
    await wbt.json('config', 'set', 'listed_tools', '1');
    await eventually(() => String(heard) === 'one');
    await wbt.json('config', 'set', 'listed_tools', '3');
    await eventually(() => heard.length === 3);
    await client.close();
  });
});

describe('resources', () => {
  async function oldClient(transport, options) {
    const client = new OldClient({ name: 'old', version: '1' }, options);
    wbt.clients.push(client);
    await client.connect(transport);
    return { client };
  }

  async function oldHttp() {
    const { token, url } = await wbt.json('token', 'create', 'old');
    return new OldHttp(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } });
  }

  test.each([
    ['the first SDK over stdio', (options) => oldClient(new OldStdio(wbt.stdio), options)],
    ['the first SDK over HTTP', async (options) => oldClient(await oldHttp(), options)],
    ['the second SDK over stdio', (options) => wbt.agent({ ...modern, ...options })],
    ['the second SDK over HTTP', (options) => wbt.httpAgent('new', undefined, { ...modern, ...options })],
  ])('%s lists, reads and searches them, and hears of a new one', async (_name, connect) => {
    const { id } = await publish('shelf');
    let heard = [];
    const onChanged = (_error, resources) => {
      heard = resources?.map(({ name }) => name) ?? [];
    };
    const { client } = await connect({ listChanged: { resources: { debounceMs: 0, onChanged } } });
    const read = async (uri) => ({
      ...JSON.parse((await client.readResource({ uri })).contents[0].text),
      isError: false,
    });

    const uris = (await client.listResources()).resources.map(({ uri }) => uri);
    expect(uris).toEqual(expect.arrayContaining(['wbt://wbts', `wbt://wbts/${id}`]));
    const { resourceTemplates } = await client.listResourceTemplates();
    expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toContain('wbt://wbts/{wbt}');
    expect(await read(`wbt://wbts/${id}`)).toEqual(await agent.call('wbt_get', { wbt: 'shelf' }));
    const whole = await read('wbt://wbts');
    expect(whole).toEqual(await list());

    await publish('drawer');
    await eventually(() => heard.includes('drawer'));
    expect(namesIn(await read(`wbt://wbts?changed_since=${whole.cursor}`))).toEqual(['drawer']);
    expect(namesIn(await read('wbt://wbts?q=shelf%20chore&limit=1'))).toEqual(['shelf']);
    await expect(read('wbt://wbts/shelv')).rejects.toThrow('Did you mean "shelf"?');
    await expect(read('wbt://wbts?changed_since=x')).rejects.toThrow('is not a cursor');
    await client.close();
  });
});

describe('export and revisions', () => {
  test('an export holds no secret and comes back the same from another home; an agent gets less', async () => {
    await wbt.addAccount('ledger', ledger);
    expect((await wbt.tryOut(ledger.definition('add_entry'), { reference: 'A-1' })).status).toBe('succeeded');
    const { stdout } = await wbt.cli(['export', 'add_entry']);
    for (const secret of ['7f3a', ledger.username, ...ledger.sessions]) expect(stdout).not.toContain(secret);
    await other.json('import', other.file('add_entry.json', stdout), '--yes');
    expect(await other.json('export', 'add_entry')).toEqual(JSON.parse(stdout));

    const { learnt, patterns, ...definition } = JSON.parse(stdout);
    expect([learnt, patterns]).toEqual([expect.any(Object), expect.any(Object)]);
    expect((await manage('export', 'add_entry')).definition).toEqual(definition);
    expect((await manage('export', 'add_entry', { revision: 1 })).error).toBe('invalid_arguments');
    const runner = await wbt.httpAgent('runner', ['run']);
    for (const action of ['export', 'revisions', 'revert', 'remove'])
      expect((await runner.call('wbt_manage', { action, wbt: 'add_entry' })).error).toBe('forbidden');
  });

  test('the owner restores a revision, with what was learnt for it, as a new one under the same id', async () => {
    const { url } = site.serve(
      '<form method="post"><label>Note <input name="note"></label><button>Save</button></form>',
    );
    await wbt.tryOut(definitionOf('note', [navigate(url), fill('Note', 'Hello'), submit('Save')]));
    const first = await wbt.json('export', 'note');
    expect(first.learnt).toBeDefined();
    const { id } = await publish('note');
    expect(await wbt.json('export', 'note', '--revision', '1')).toEqual(first);
    expect(await wbt.json('revert', 'note', '1')).toEqual({ id, name: 'note', revision: 3 });
    expect(await wbt.json('export', 'note')).toEqual(first);
    expect((await wbt.json('revisions', 'note')).map(({ revision }) => revision)).toEqual([3, 2, 1]);
    await expect(wbt.json('revert', 'note', '9')).rejects.toThrow('has no revision 9');
    expect((await wbt.cli(['export', 'note', '--revision', 'last'])).code).toBe(2);
  });

  test('a restored revision that was never tried is supervised until it runs, which the feed shows', async () => {
    const { url } = site.serve(
      '<form method="post"><label>Note <input name="note"></label><button>Save</button></form>',
    );
    const kind = { wbt_type: 'submitting_form', wbt_automation_mode: 'autonomous' };
    await agent.teach('start', { name: 'untried', description: 'Save a note.', url, ...kind });
    await agent.teach('add_steps', { steps: [fill('Note', 'Hello'), submit('Save')], skip_submit: true });
    await agent.teach('publish');
    await wbt.tryOut(chore('untried'));
    await wbt.json('revert', 'untried', '1');
    const { wbts, cursor } = await list();
    expect(wbts).toMatchObject([{ wbt_automation_mode: 'supervised', health: { status: 'ok' } }]);
    await wbt.json('run', 'untried');
    await wbt.stop();
    expect((await list({ changed_since: cursor })).wbts).toMatchObject([{ wbt_automation_mode: 'autonomous' }]);
  });
});

describe("an agent's change waits for the owner", () => {
  test('removing: refused, then approved, and never carried over to a new WBT of that name', async () => {
    const { id } = await publish('old');
    const asked = await manage('remove', 'old');
    expect(asked).toMatchObject({ status: 'waiting', request: { kind: 'change', wbt: 'old' } });
    expect((await manage('remove', 'old')).request.id).toBe(asked.request.id);
    await decide(asked, 'reject', 'I use it.');
    expect(await manage('remove', 'old')).toMatchObject({
      error: 'forbidden',
      message: 'The owner said no: I use it.',
    });
    expect(namesIn(await list())).toEqual(['old']);

    await wbt.approve((await manage('remove', 'old')).request);
    expect(namesIn(await list())).toEqual([]);
    expect(await manage('remove', 'old')).toMatchObject({ status: 'done', id, removed: true });
    await publish('old');
    expect((await manage('remove', 'old')).status).toBe('waiting');
  });

  test('restoring: the owner sees the steps, and it is done once, with the earlier name', async () => {
    const { id } = await publish('first');
    await rename('first', 'second');
    expect((await manage('revisions', id)).revisions).toMatchObject([{ name: 'second' }, { name: 'first' }]);
    await publish('first');
    expect((await manage('revert', 'second', { revision: 1 })).message).toContain('the name of another WBT');
    await wbt.operate('remove', { wbt: 'first' });

    const asked = await manage('revert', 'second', { revision: 1 });
    expect(asked.request.message).toContain(`${site.origin}/`);
    expect(namesIn(await list())).toEqual(['second']);
    await decide(asked, 'approve');
    expect(await manage('revert', 'second', { revision: 1 })).toMatchObject({ status: 'done', id, revision: 3 });
    expect((await list()).wbts).toMatchObject([{ id, name: 'first', revision: 3 }]);
  });

  test('an approval does not hold for a later revision', async () => {
    await publish('moving');
    const asked = await manage('remove', 'moving');
    await publish('moving', { description: 'Changed.' });
    await expect(decide(asked, 'approve')).rejects.toMatchObject({ code: 'conflict' });
    expect((await manage('remove', 'moving')).request).toMatchObject({ revision: 2 });
  });
});
