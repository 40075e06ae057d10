import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findProgram } from '../../dist/base/programs.js';
import { click, collect, definitionOf, fill, navigate, useSite, useWbt } from '../support/fixtures.js';
import { startLedger } from '../support/ledger.js';
import { page, startSite } from '../support/site.js';

const PDF = Buffer.concat([Buffer.from('%PDF-1.4\n'), randomBytes(3000)]);
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const AS_PDF = { 'content-type': 'application/pdf' };
const attached = (name) => ({ ...AS_PDF, 'content-disposition': `attachment; filename="${name}"` });
const download = (name, target, rest) => ({ do: 'download', name, target, ...rest });
const BLOB = `window.URL.createObjectURL(new Blob([new Uint8Array([${[...PDF]}])], { type: 'application/pdf' }))`;
const SAVE = `<script>function save(href) { Object.assign(document.createElement('a'), { href, download: 'made.pdf' }).click() }</script>`;
const button = (script) => `${SAVE}<button onclick="${script}">Get</button>`;
const link = (url, rest = '') => `<a href="${url}" ${rest}>Get</a>`;
const byFetch = (url) =>
  button(`fetch('${url}').then((r) => r.blob()).then((b) => save(window.URL.createObjectURL(b)))`);

const wbt = useWbt({ needsFullBrowser: true, settings: { step_seconds: 2 } });
const ownersFolder = join(wbt.folder, 'Downloads', 'WBT');
wbt.env.XDG_DOWNLOAD_DIR = dirname(ownersFolder);
const site = await useSite(startSite());

/** An address that gives its file once. */
function oneTime(headers, body = PDF, on = site) {
  const path = `/${randomUUID()}/file`;
  const requests = () => on.received.filter((request) => request.path === path).length;
  const give = ({ reply }) => (requests() > 1 ? reply(410, 'Used up') : reply(200, body, headers));
  Object.assign(on.routes, { [`GET ${path}`]: give, [`POST ${path}`]: give });
  return { url: on.origin + path, requests };
}

function chore(body, steps = [download('file', 'Get')], rest = {}) {
  return definitionOf('get_file', [navigate(site.serve(body).url), ...steps], rest);
}

const filesOf = (run) => (existsSync(join(wbt.home, 'files', run)) ? readdirSync(join(wbt.home, 'files', run)) : []);

const WAYS = [
  ['an attachment', attached('a.pdf'), link, 'a.pdf'],
  ['an attachment in a new tab', attached('a.pdf'), (url) => link(url, 'target="_blank"'), 'a.pdf'],
  ['a link that says download', AS_PDF, (url) => link(url, 'download="mine.pdf"'), 'mine.pdf'],
  ['a PDF in the same tab', { ...AS_PDF, 'content-disposition': 'inline; filename="in.pdf"' }, link, 'in.pdf'],
  ['a PDF in a new tab', AS_PDF, (url) => link(url, 'target="_blank"'), 'file.pdf'],
  ['a PDF in a frame', AS_PDF, (url) => `${link(url, 'target="f"')}<iframe name="f"></iframe>`, 'file.pdf'],
  [
    'an embedded PDF',
    AS_PDF,
    (url) => button(`document.body.append(Object.assign(document.createElement('embed'), { src: '${url}' }))`),
    'file.pdf',
  ],
  [
    'a viewer page in a new tab',
    AS_PDF,
    (url) => link(site.serve(`<iframe src="${url}"></iframe>`).url, 'target="_blank"'),
    'file.pdf',
  ],
  ['an image', { 'content-type': 'image/png' }, link, 'file.png', PNG],
  ['what a script fetches', AS_PDF, byFetch, 'made.pdf'],
  ['a blob, a while later', undefined, () => button(`setTimeout(() => save(${BLOB}), 2000)`), 'made.pdf'],
  [
    'a data address',
    undefined,
    () => button(`save('data:application/pdf;base64,${PDF.toString('base64')}')`),
    'made.pdf',
  ],
  ['a blob in a new tab', undefined, () => button(`window.open(${BLOB})`), /\.pdf$/],
  ['a blob in the same tab', undefined, () => button(`location.href = ${BLOB}`), /\.pdf$/],
  ['a blob in a frame', undefined, () => `${button(`f.src = ${BLOB}`)}<iframe id="f"></iframe>`, /\.pdf$/],
];

function testEveryWay(product) {
  test.each(WAYS.map(([way, ...rest]) => [way, rest]))('%s', async (_way, [headers, markup, name, bytes = PDF]) => {
    const source = oneTime(headers, bytes);
    const more = `<label>Note <input></label><button onclick="o.textContent = document.querySelector('input').value">Show</button><p id="o"></p>`;
    const steps = [fill('Note', 'kept'), download('file', 'Get'), click('Show'), collect('note', 'css=#o')];
    const result = await product.tryOut(chore(more + markup(source.url), steps));
    expect(result, result.message).toMatchObject({ status: 'succeeded', written: 'no', data: { note: 'kept' } });
    expect(result.data.file.name).toMatch(name);
    expect(result.data.file.bytes).toBe(bytes.length);
    expect(readFileSync(result.data.file.path)).toEqual(bytes);
    expect(source.requests()).toBe(headers ? 1 : 0);
  });
}

describe('the file comes once, and the page stays as it was', () => testEveryWay(wbt));

describe.runIf(findProgram('Xvfb'))('with a window', () => {
  const shown = useWbt({ needsFullBrowser: true, env: { WBT_WINDOW: 'always' } });
  let screen;
  beforeAll(async () => {
    // With no socket in /tmp, the servers of other test files do not take this display for the desktop.
    screen = spawn('Xvfb', [
      '-displayfd',
      '1',
      '-nolisten',
      'tcp',
      '-nolisten',
      'unix',
      '-screen',
      '0',
      '1400x1100x24',
    ]);
    shown.env.DISPLAY = `:${String(await once(screen.stdout, 'data')).trim()}`;
  });
  afterAll(async () => {
    await shown.stop();
    screen.kill();
  });
  testEveryWay(shown);
});

test('a form posts for its file only with writes: false', async () => {
  const source = oneTime(attached('a.pdf'));
  const form = `<form method="post" action="${source.url}"><button>Get</button></form>`;
  expect(await wbt.tryOut(chore(form))).toMatchObject({ status: 'broken', message: expect.stringContaining('writes') });
  expect(source.requests()).toBe(0);
  const { data } = await wbt.tryOut(chore(form, [download('file', 'Get', { writes: false })]));
  expect(readFileSync(data.file.path)).toEqual(PDF);
  expect(source.requests()).toBe(1);
});

test('it returns from a page that starts the download', async () => {
  const between = site.serve(`<meta http-equiv="refresh" content="0;url=${oneTime(AS_PDF).url}">Thank you`);
  const result = await wbt.tryOut(
    chore(`${link(between.url)}<p>Place: List</p>`, [download('file', 'Get'), collect('place', 'Place')]),
  );
  expect(result.data, result.message).toMatchObject({ file: { bytes: PDF.length }, place: 'List' });
});

test('a compressed file, and a table that is named as a spreadsheet', async () => {
  const table = page('<table><tr><td>1</td></tr></table>');
  const source = oneTime(
    { ...attached('t.xls'), 'content-type': 'text/html', 'content-encoding': 'gzip' },
    gzipSync(table),
  );
  const { data } = await wbt.tryOut(chore(link(source.url)));
  expect(readFileSync(data.file.path, 'utf8')).toBe(table);
});

describe('another origin', async () => {
  const [open, closed] = [await useSite(startSite()), await useSite(startSite())];
  const via = (url) => site.serve(({ redirect }) => redirect(url)).url;
  // Once the owner has allowed it for any WBT, a loopback origin is as open as a public one.
  beforeAll(() =>
    wbt.operate('import', { definition: definitionOf('other', [navigate(open.origin), collect('a', 'A')]) }),
  );

  test.each(['', 'download', 'target="_blank"'])('a redirect is followed to an open one only: <a %s>', async (rest) => {
    const result = await wbt.tryOut(chore(link(via(oneTime(AS_PDF, PDF, open).url), rest)));
    expect(result.data?.file.bytes, result.message).toBe(PDF.length);
    const refused = await wbt.tryOut(chore(link(via(oneTime(AS_PDF, PDF, closed).url), rest)));
    expect(refused).toMatchObject({ status: 'broken', message: expect.stringContaining(closed.origin) });
    expect(closed.received).toEqual([]);
  });

  test('a collected link is fetched directly, on the origins of the WBT; a parameter never is', async () => {
    const steps = [collect('address', 'Get', { as: 'link' }), download('file', '{{address}}')];
    const { data } = await wbt.tryOut(chore(link(oneTime(AS_PDF).url, 'onclick="return false"'), steps));
    expect(readFileSync(data.file.path)).toEqual(PDF);
    const [foreign, given] = [oneTime(AS_PDF, PDF, open), oneTime(AS_PDF)];
    expect((await wbt.tryOut(chore(link(foreign.url), steps))).status).toBe('broken');
    const byInput = chore('', steps.slice(1), { inputs: [{ name: 'address', type: 'text' }] });
    expect((await wbt.tryOut(byInput, { address: given.url })).status).toBe('not_found');
    expect([foreign.requests(), given.requests()]).toEqual([0, 0]);
  });
});

describe('what is not the file is never a success', async () => {
  const cutting = createServer(({ url, socket }, response) => {
    const length = { '/short': 100_000, '/huge': 300 * 1024 * 1024 }[url];
    response.writeHead(200, { ...attached('a.pdf'), ...(length && { 'content-length': length }) });
    response.write(PDF);
    if (url !== '/huge') setTimeout(() => socket.end(), 1000);
  });
  await once(cutting.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => cutting.close().closeAllConnections());
  const cut = `http://127.0.0.1:${cutting.address().port}`;
  const answering = (status, body) => site.serve(({ reply }) => reply(status, body)).url;

  test.each([
    ['fewer bytes than announced', link(`${cut}/short`), 'failed', /broke off/],
    ['chunks with no end', link(`${cut}/chunks`), 'failed', /broke off/],
    ['too large', link(`${cut}/huge`), 'failed', /200 MB/],
    ['a server error', link(answering(500, 'Oops')), 'failed', /HTTP 500/],
    ['a missing file', link(answering(404, 'None'), 'download'), 'broken', /HTTP 404/],
    ['an error that a script saves', byFetch(answering(500, '{"error":1}')), 'failed', /HTTP 500/],
    ['a page', link(answering(200, page('Try later')), 'download="a.pdf"'), 'broken', /web page/],
    ['a sign-in page', byFetch(answering(200, page('<input type="password">'))), 'failed', /sign-in page/],
    ['nothing', button(''), 'broken', /No file came/],
  ])('%s', async (_name, body, status, message) => {
    const result = await wbt.tryOut(chore(body, [download('file', 'Get', { save_as: 'never' })], { origins: [cut] }));
    expect(result).toMatchObject({ status, message: expect.stringMatching(message) });
    expect(result.data).toBeUndefined();
    expect(filesOf(result.run_id)).toEqual([]);
    expect(existsSync(ownersFolder)).toBe(false);
  });
});

describe('as an account', async () => {
  const ledger = await useSite(startLedger());
  const { routes, origin } = ledger;
  beforeAll(() => wbt.addAccount('books', ledger));
  const asOwner = (body) =>
    wbt.tryOut(
      definitionOf('statement', [navigate(ledger.serve(body).url), download('file', 'Get')], { account: 'books' }),
    );
  routes['GET /statement'] = ledger.guarded(({ reply }) => reply(200, PDF, AS_PDF));

  test.each([
    ['a link', link('/statement')],
    ['a new tab', link('/statement', 'target="_blank"')],
    ['a link that says download', link('/statement', 'download')],
    ['a script', byFetch('/statement')],
  ])('a lost login is renewed: %s', async (_name, body) => {
    ledger.signEveryoneOut();
    const result = await asOwner(body);
    expect(result.status, result.message).toBe('succeeded');
    expect(filesOf(result.run_id).map((name) => readFileSync(join(wbt.home, 'files', result.run_id, name)))).toEqual([
      PDF,
    ]);
  });

  test('a secret in a text file is masked', async () => {
    routes['GET /export'] = ({ reply }) => reply(200, `password,${ledger.password}`, { 'content-type': 'text/csv' });
    const { data } = await asOwner(link(`${origin}/export`));
    expect(data.file.masked).toBe(true);
    expect(readFileSync(data.file.path, 'utf8')).not.toContain(ledger.password);
  });
});

test('two files of one hostile name are both kept, privately; an ordinary click keeps none', async () => {
  const links = ['One', 'Two', 'Three'].map(
    (text) => `<a href="${oneTime(attached('../../a.txt'), text).url}">${text}</a>`,
  );
  const steps = [download('one', 'One'), click('Three'), download('two', 'Two')];
  const { data, run_id } = await wbt.tryOut(chore(links.join(' '), steps));
  expect([data.one, data.two].map(({ path }) => readFileSync(path, 'utf8'))).toEqual(['One', 'Two']);
  expect(filesOf(run_id).sort()).toEqual(['a (2).txt', 'a.txt']);
  expect([data.one.path, dirname(data.one.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect(filesOf('').filter((name) => !name.startsWith('run_'))).toEqual([]);
});

test('runs at the same time each get their own file', async () => {
  site.routes['GET /own'] = ({ query, reply }) => reply(200, query.get('n'), attached('own.txt'));
  site.routes['GET /list'] = ({ query }) => page(link(`/own?${query}`));
  const steps = [navigate(`${site.origin}/list?n={{n}}`), download('file', 'Get')];
  await wbt.operate('import', { definition: definitionOf('own', steps, { inputs: [{ name: 'n', type: 'text' }] }) });
  const runs = await Promise.all(
    ['a', 'b', 'c'].map((n) => wbt.operate('wbt_executor', { wbt: 'own', parameters: { n } })),
  );
  expect(runs.map(({ data }) => readFileSync(data.file.path, 'utf8'))).toEqual(['a', 'b', 'c']);
});

test('the file of each row joins that row, by a click or by its collected link', async () => {
  const rows = ['A-1', 'A-2', 'A-3'].map((number) => {
    const { url } = site.serve(({ reply }) => reply(200, number, AS_PDF));
    return `<tr><td>${number}</td><td><a href="${url}">PDF</a></td></tr>`;
  });
  const inRow = [download('clicked', { row: '{{item.number}}', find: 'PDF' }), download('fetched', '{{item.address}}')];
  const columns = { number: 'Number', address: { find: 'File', as: 'link' } };
  const result = await wbt.tryOut(
    chore(`<table><caption>Invoices</caption><tr><th>Number</th><th>File</th></tr>${rows.join('')}</table>`, [
      collect('invoices', 'Invoices', { as: 'table', columns }),
      { do: 'each', of: 'invoices', steps: inRow },
    ]),
  );
  expect(result.status, result.message).toBe('succeeded');
  expect(result.data.invoices).toHaveLength(3);
  for (const { number, clicked, fetched } of result.data.invoices)
    expect([clicked, fetched].map(({ path }) => readFileSync(path, 'utf8'))).toEqual([number, number]);
});

describe('save_as', () => {
  const inputs = [{ name: 'number', type: 'text' }];
  const steps = [download('file', 'Get', { save_as: 'Invoice {{number}}' })];
  const save = (number, rest) => wbt.tryOut(chore(link(oneTime(AS_PDF).url), steps, { inputs }), { number }, rest);

  test("neither a dry run nor teaching reaches the owner's folder", async () => {
    expect((await save('1', { dry_run: true })).data.file.path).toContain(wbt.home);
    const agent = await wbt.agent();
    const { url } = site.serve(link(oneTime(attached('a.pdf')).url));
    const about = { description: 'Get an invoice.', wbt_type: 'getting_data', wbt_automation_mode: 'autonomous' };
    await agent.teach('start', { name: 'taught', url, ...about });
    const { checks, next } = await agent.teach('add_steps', { steps, inputs: [{ ...inputs[0], example: '1' }] });
    expect(checks.at(-1).seen).toContain('"Invoice 1.pdf", of 3 KB');
    expect(next).toContain('publish');
    expect(existsSync(ownersFolder)).toBe(false);
  });

  test('the same content is used again, and other content is never overwritten', async () => {
    const path = join(ownersFolder, 'Invoice 7.pdf');
    expect((await save('7')).data.file).toMatchObject({ name: 'Invoice 7.pdf', path });
    expect((await save('7')).data.file.path).toBe(path);
    writeFileSync(path, 'mine');
    expect(readFileSync((await save('7')).data.file.path)).toEqual(PDF);
    expect(readdirSync(ownersFolder).sort()).toEqual(['Invoice 7 (2).pdf', 'Invoice 7.pdf']);
    expect(readFileSync(path, 'utf8')).toBe('mine');
  });

  test('a value makes neither a path nor an extension, in the folder that the owner has set', async () => {
    await wbt.json('config', 'set', 'download_folder', 'elsewhere');
    expect((await save('/../../x.sh')).data.file.path).toBe(join(wbt.folder, 'elsewhere', 'Invoice _.._.._x.sh.pdf'));
  });
});

describe('the resource', () => {
  const publish = (bytes) => {
    const { url } = site.serve(({ reply }) => reply(200, bytes, attached('My 100% file.pdf')));
    return wbt.operate('import', { definition: chore(link(url)) });
  };

  test('gives the bytes to clients with the right "run", until keep_days have passed', async () => {
    await publish(PDF);
    const { client } = await wbt.agent();
    const { structuredContent, content } = await client.callTool({ name: 'get_file', arguments: {} });
    const { uri, path } = structuredContent.data.file;
    const contents = [{ uri, mimeType: 'application/pdf', blob: PDF.toString('base64') }];
    expect(content[1]).toMatchObject({ type: 'resource_link', uri });
    expect((await client.readResource({ uri })).contents).toEqual(contents);
    const modern = await wbt.httpAgent('runner', ['run'], { versionNegotiation: { mode: 'auto' } });
    expect((await modern.client.readResource({ uri })).contents).toEqual(contents);
    const teacher = await wbt.httpAgent('teacher', ['teach']);
    await expect(teacher.client.readResource({ uri })).rejects.toThrow('the right "run"');
    const outside = uri.replace(/[^/]+$/, '..%2F..%2Fsettings.json');
    await expect(client.readResource({ uri: outside })).rejects.toThrow('has no file');
    utimesSync(dirname(path), 0, 0);
    await wbt.stop();
    await expect(client.readResource({ uri })).rejects.toThrow('kept for 30 days');
    expect(existsSync(path)).toBe(false);
  });

  test('an old client is sent no link', async () => {
    await publish(PDF);
    const { client } = await wbt.agent({ supportedProtocolVersions: ['2025-03-26'] });
    const { content } = await client.callTool({ name: 'get_file', arguments: {} });
    expect(content.map(({ type }) => type)).toEqual(['text']);
  });

  test('a file that is too large to send is named by its path, as on the command line', async () => {
    const bytes = randomBytes(8 * 1024 * 1024);
    await publish(bytes);
    const agent = await wbt.agent();
    const { uri, path } = (await agent.call('get_file')).data.file;
    expect(readFileSync(path).equals(bytes)).toBe(true);
    await expect(agent.client.readResource({ uri })).rejects.toThrow(path);
    expect((await wbt.cli(['run', 'get_file'])).stdout).toMatch(/file +\/.*file\.pdf \(8 MB\)/);
  });
});

test('a click that downloads several files keeps them all', async () => {
  const urls = ['a.pdf', 'b.pdf', 'c.pdf'].map((name) => oneTime(attached(name)).url);
  const inFrames = urls.map(
    (url, at) =>
      `setTimeout(() => document.body.append(Object.assign(document.createElement('iframe'), { src: '${url}' })), ${at * 150})`,
  );
  const { run_id, data, message } = await wbt.tryOut(chore(button(inFrames.join(';'))));
  expect(data?.file, message).toMatchObject({ name: 'a.pdf', others: [{ name: 'b.pdf' }, { name: 'c.pdf' }] });
  expect(filesOf(run_id).sort()).toEqual(['a.pdf', 'b.pdf', 'c.pdf']);
});
