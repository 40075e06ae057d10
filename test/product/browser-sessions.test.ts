import { createHash } from 'node:crypto';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { browsersWith, credentialsFor, inPage, openRules } from '../support/browser-sessions.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const browsers = browsersWith();
afterAll(() => browsers.close());

async function newSite(routes) {
  const site = await startSite(routes);
  onTestFinished(() => site.close());
  return site;
}

async function newSession(rules, login) {
  const session = await browsers.open(false, login);
  session.rules = openRules(rules);
  onTestFinished(() => session.close());
  return session;
}

const go = (session, url) => session.tab.goto(url, 30_000);

describe('HTTP authentication', () => {
  const RIGHT = `Basic ${btoa('alice:right')}`;
  const guarded =
    (answer, refusal = 'Who are you?') =>
    (request) => {
      if (request.headers.authorization !== RIGHT)
        request.reply(401, refusal, { 'www-authenticate': 'Basic realm="a"' });
      else return typeof answer === 'function' ? answer(request) : answer;
    };
  const signed = (site) => site.received.filter(({ headers }) => headers.authorization).map(({ path }) => path);

  test.each([
    ['a frame', '<iframe src="/in"></iframe>'],
    ['a script', '<script src="/in"></script>'],
    ['an image', '<img src="/in">'],
    ['a request for data', '<script>fetch("/in")</script>'],
    ['a pop-up', '<script>open("/in")</script>'],
  ])('is given to %s of a public page', async (_what, body) => {
    const site = await newSite({ 'GET /': page(body), 'GET /in': guarded('') });
    const session = await newSession({ credentials: credentialsFor(site.origin, 'alice', 'right') });
    await go(session, site.origin);
    await eventually(() => signed(site).includes('/in'));
    expect(session.challenge).toBeUndefined();
  });

  test('answers a Digest challenge', async () => {
    const md5 = (text) => createHash('md5').update(text).digest('hex');
    const proof = md5(`${md5('alice:a:right')}:n:${md5('GET:/')}`);
    const site = await newSite({
      'GET /': ({ headers, reply }) =>
        headers.authorization?.includes(proof)
          ? 'In'
          : reply(401, 'No', { 'www-authenticate': 'Digest realm="a", nonce="n"' }),
    });
    const session = await newSession({ credentials: credentialsFor(site.origin, 'alice', 'right') });
    expect(await go(session, site.origin)).toBe(200);
  });

  test.each(['Who are you?', ''])('without credentials, the 401 page %j loads', async (refusal) => {
    const site = await newSite({ 'GET /': guarded('In', refusal) });
    const session = await newSession();
    expect(await go(session, site.origin)).toBe(401);
    expect(session.challenge).toEqual({ origin: site.origin, wasRefused: false, isTop: true });
    session.beginActivity(false);
    expect(session.challenge).toBeUndefined();
  });

  test('a wrong password is sent once, and a corrected one gets in', async () => {
    const site = await newSite({ 'GET /': guarded('In') });
    const session = await newSession({ credentials: credentialsFor(site.origin, 'alice', 'wrong') });
    expect([await go(session, site.origin), await go(session, site.origin)]).toEqual([401, 401]);
    expect(session.challenge).toEqual({ origin: site.origin, wasRefused: true, isTop: true });
    expect(signed(site)).toEqual(['/']);
    session.rules.credentials = credentialsFor(site.origin, 'alice', 'right');
    expect([await go(session, site.origin), session.challenge]).toEqual([200, undefined]);
    expect(session.redactor.clean(RIGHT)).not.toContain(btoa('alice:right'));
  });

  test.each([
    ['wrong', 401, 1],
    ['right', 200, 4],
  ])('requests that are challenged together try a %s password in turn', async (password, status, sent) => {
    const site = await newSite({ 'GET /': page(''), 'GET /in': guarded('In') });
    let challenges = 0;
    const credentials = async (origin) => {
      challenges += 1;
      // Chromium answers a 401 that it reads later by itself, with the password that it has been given by then.
      await eventually(() => challenges >= 4);
      return credentialsFor(site.origin, 'alice', password)(origin);
    };
    const session = await newSession({ credentials });
    await go(session, site.origin);
    const statuses = await inPage(
      session,
      'Promise.all([1, 2, 3, 4].map(async (n) => (await fetch("/in?" + n)).status))',
    );
    expect([statuses, signed(site).filter((path) => path === '/in').length]).toEqual([Array(4).fill(status), sent]);
  });

  test('another origin receives nothing, as a frame or after a redirect', async () => {
    const other = await newSite({ 'GET /': guarded('In') });
    const site = await newSite({
      'GET /': guarded(page(`<iframe src="${other.origin}"></iframe>`)),
      'GET /away': guarded(({ redirect }) => redirect(other.origin)),
    });
    const session = await newSession({ credentials: credentialsFor(site.origin, 'alice', 'right') });
    await go(session, site.origin);
    expect(await eventually(() => session.challenge)).toEqual({
      origin: other.origin,
      wasRefused: false,
      isTop: false,
    });
    expect([await go(session, `${site.origin}/away`), signed(other)]).toEqual([401, []]);
  });
});

describe('sessionStorage', () => {
  const START = page('<script>atStart = { ...sessionStorage }</script>');
  const loginOf = (origin, items) => ({
    cookies: [],
    origins: [],
    sessions: [{ origin, entries: Object.entries(items).map(([name, value]) => ({ name, value })) }],
  });

  test('is kept after the tab has left the origin or was parked', async () => {
    const other = await newSite({ 'GET /': START });
    const away = `http://localhost:${other.port}/`;
    const script = `sessionStorage.b = 2; sessionStorage.a = 1; sessionStorage.c = 3; delete sessionStorage.c; location = '${away}'`;
    const site = await newSite({ 'GET /': page(`<script>onload = () => { ${script} }</script>`) });
    const session = await newSession();
    await go(session, site.origin);
    await eventually(() => session.tab.url === away);
    const login = await session.login();
    expect(login).toEqual(loginOf(site.origin, { a: '1', b: '2' }));
    await session.park();
    expect(await session.login()).toEqual(login);
  });

  test("is there before the site's scripts, in its own origin only, and is not put back", async () => {
    const [site, other] = [await newSite({ 'GET /': START }), await newSite({ 'GET /': START })];
    const login = loginOf(site.origin, { a: '1', b: '2' });
    const session = await newSession({}, login);
    expect([await session.login(), site.received]).toEqual([login, []]);
    await go(session, other.origin);
    expect(await inPage(session, 'atStart')).toEqual({});
    await go(session, site.origin);
    expect(await inPage(session, 'atStart')).toEqual({ a: '1', b: '2' });
    await inPage(session, 'sessionStorage.a = "new"; delete sessionStorage.b');
    await go(session, site.origin);
    expect(await inPage(session, 'atStart')).toEqual({ a: 'new' });

    await session.setLogin(loginOf(other.origin, { c: '3' }));
    expect(await session.login()).toEqual(loginOf(other.origin, { c: '3' }));
    await go(session, site.origin);
    expect(await inPage(session, 'atStart')).toEqual({});
    await go(session, other.origin);
    expect(await inPage(session, 'atStart')).toEqual({ c: '3' });
  });

  test("a pop-up's outlives the pop-up when the session is parked", async () => {
    const site = await newSite({ 'GET /': START, 'GET /app': page('<script>sessionStorage.token = "t"</script>') });
    const session = await newSession();
    await go(session, site.origin);
    await inPage(session, 'void open("/app")');
    await eventually(async () => (await session.login()).sessions);
    await session.park();
    session.rules = openRules();
    await go(session, site.origin);
    expect(await inPage(session, 'atStart')).toEqual({ token: 't' });
  });
});

test('a rule that withholds writes sees their bodies', async () => {
  const site = await newSite({ 'GET /': page('') });
  const bodies = [];
  const session = await newSession({ withholdsWrites: ({ body }) => bodies.push(body) > 0 });
  await go(session, site.origin);
  for (const body of ['undefined', '"é=1"'])
    await inPage(session, `fetch('/', { method: 'POST', body: ${body} }).catch(() => 0)`);
  expect([bodies, site.posts()]).toEqual([['', 'é=1'], []]);
});

test('a dialog that is closed in the browser no longer waits for the person', async () => {
  const session = await newSession();
  session.isTakenOver = true;
  const asking = inPage(session, 'confirm("Sure?")');
  await eventually(() => session.dialog);
  await session.tab.main.cdp.send('Page.handleJavaScriptDialog', { accept: true });
  expect(await asking).toBe(true);
  await eventually(() => !session.dialog);
});

test("a WebSocket is held to the rules for addresses, and stays open when a write cuts its site's connections", async () => {
  const [site, barred] = [await newSite({ 'GET /': page('') }), await newSite()];
  const opened = [];
  for (const { server, port } of [site, barred])
    new WebSocketServer({ server }).on(
      'connection',
      (socket) => opened.push(port) && socket.on('message', (data) => socket.send(String(data))),
    );
  const session = await newSession({ mayConnect: async (_address, port) => port === site.port });
  await session.tab.goto(site.origin, 30_000);
  const open = ({ port }) =>
    inPage(
      session,
      `new Promise((done) => { socket = new WebSocket('ws://127.0.0.1:${port}'); socket.onopen = socket.onerror = ({ type }) => done(type) })`,
    );
  expect([await open(barred), await open(site), opened]).toEqual(['error', 'open', [site.port]]);
  session.relay.cut(site.origin);
  const echo =
    "new Promise((done) => { socket.onmessage = socket.onclose = ({ type }) => done(type); socket.send('a') })";
  expect(await inPage(session, echo)).toBe('message');
});
