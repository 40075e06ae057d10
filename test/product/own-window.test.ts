import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { click, collect, definitionOf, fill, navigate, submit, useSite } from '../support/fixtures.js';
import { useOwnersDesktop, WAYS } from '../support/owners-desktop.js';
import { Person } from '../support/person.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const SIGN_IN = `<form method="post"><label>Name <input name="name" autocomplete="username"></label>
  <label>Password <input name="password" type="password"></label> <button>Log in</button></form>`;
const NOTE = '<label>Note <input name="note"></label>';
const formOf = (fields, attributes = '') => `<form method="post" ${attributes}>${fields}<button>Save</button></form>`;
const NOTING = [fill('Note', 'ours'), submit('Save')];

/** Ann's password is "chrome-secret". A sign-in lasts until `logins` forgets it. */
async function startClub() {
  const logins = new Map();
  const nameIn = ({ headers }) => logins.get(/\bsid=([^;]+)/.exec(headers.cookie ?? '')?.[1]);
  const inside = (body) => (request) => {
    const name = nameIn(request);
    if (!name) return request.redirect('/login');
    return page(`<header>Witaj, <b>${name}</b> <a href="/logout">Wyjdź</a></header><main>${body}</main>`);
  };
  const site = await startSite({
    'GET /': inside('<h1>Club</h1>'),
    'GET /login': (request) => (nameIn(request) ? request.redirect('/') : page(SIGN_IN)),
    'POST /login': ({ fields, redirect }) => {
      if (site.refusesAll) return page(`<p role="alert">Wrong password</p>${SIGN_IN}`);
      const id = crypto.randomUUID();
      logins.set(id, fields.name);
      return redirect('/', { 'set-cookie': `sid=${id}; HttpOnly; Max-Age=3600` });
    },
  });
  return Object.assign(site, { logins, inside: (body, onPost) => site.serve(inside(body), onPost) });
}

describe.each(WAYS)('in a window, by the %s', async (way) => {
  const { wbt, chrome, screen, inTab } = await useOwnersDesktop(way, { step_seconds: 10 });
  const club = await useSite(startClub());
  const chore = (url, steps, rest) => definitionOf('chore', [navigate(url), ...steps], { account: 'club', ...rest });
  const run = (url, steps, rest) => wbt.tryOut(chore(url, steps, rest));

  async function tabAt(url) {
    const tab = await chrome.openTab(url);
    onTestFinished(() => tab.close());
    return tab;
  }

  async function signInAs(name) {
    const tab = await chrome.openTab(`${club.origin}/login`);
    await tab.run(`fetch('/login', { method: 'POST', body: new URLSearchParams({ name: '${name}', password: 'x' }) })`);
    await tab.close();
  }

  /** Does the work while the owner types in a tab of their own, and sees that no key of theirs is lost. */
  async function whileTyping(work) {
    const tab = await tabAt(club.serve('<textarea id="letter" autofocus></textarea>').url);
    await tab.send('Page.bringToFront');
    await eventually(() => tab.run('letter.focus(), document.hasFocus()'));
    const stop = screen.keepTyping();
    const [result] = await Promise.allSettled([work()]);
    const typed = await stop();
    if (result.reason) throw result.reason;
    await expect.poll(() => tab.run('letter.value'), { timeout: 10_000 }).toBe(typed);
    return result.value;
  }

  beforeAll(async () => {
    await signInAs('Ann');
    await wbt.json('account', 'add', 'club', '--url', `${club.origin}/login`, '--browser', 'own');
    const manager = await chrome.openTab('chrome://password-manager');
    const saved = { url: club.origin, username: 'Ann', password: 'chrome-secret', note: '', useAccountStore: false };
    await manager.run(`chrome.passwordsPrivate.addPassword(${JSON.stringify(saved)})`);
    await manager.close();
  });

  test.each([
    ['Chrome', ''],
    ['a password manager', 'data-managed'],
  ])('what %s fills in is not sent, and what the site fills in is', async (_who, mark) => {
    const { url, sent } = club.inside(
      `${formOf(
        `${NOTE}<label>Share with <input type="email" name="with" autocomplete="username"></label>
        <label>Link password <input type="password" name="lock"></label> <input name="by" id="by"> <input name="kind" value="link">`,
        mark,
      )}<script>by.value = "script"</script>`,
    );
    const theirs = await tabAt(url);
    await eventually(() =>
      theirs.run('[...document.forms[0]].some((box) => box.matches(":autofill") || /secret/.test(box.value))'),
    );
    expect(await run(url, NOTING)).toMatchObject({ status: 'succeeded' });
    expect(sent()).toEqual([{ note: 'ours', with: '', lock: '', by: 'script', kind: 'link' }]);
  });

  test("the owner's draft is neither sent nor lost", async () => {
    const { url, sent } = club.inside(`${formOf(`${NOTE}<label>Cc <input name="cc"></label>`)}<script>
      const [form] = document.forms;
      for (const [name, value] of Object.entries(JSON.parse(localStorage.brouillon ?? '{}'))) form[name].value = value;
      form.oninput = () => localStorage.setItem('brouillon', JSON.stringify(Object.fromEntries(new FormData(form))));
      form.onsubmit = () => delete localStorage.brouillon</script>`);
    const theirs = await tabAt(url);
    const draft = JSON.stringify({ note: 'Dear Bob', cc: 'boss@example.test' });
    await theirs.run(`localStorage.brouillon = '${draft}'`);
    expect(await run(url, NOTING)).toMatchObject({ status: 'succeeded' });
    expect([sent(), await theirs.run('localStorage.brouillon')]).toEqual([[{ note: 'ours', cc: '' }], draft]);
  });

  test('nor is a draft in which the owner has only ticked a box', async () => {
    const { url, sent } = club.inside(`${formOf(`${NOTE}<label><input type="checkbox" name="urgent"> Urgent</label>`)}
      <script>document.forms[0].urgent.checked = JSON.parse(localStorage.kladd ?? '{}').urgent</script>`);
    await (await tabAt(url)).run(`localStorage.kladd = '{"note":"","urgent":true}'`);
    expect([(await run(url, NOTING)).status, sent()]).toEqual(['succeeded', [{ note: 'ours' }]]);
  });

  test("no pop-up takes the owner's keys, however it is opened", async () => {
    const inner = club.inside(formOf(NOTE));
    const picker = club.inside(`<button onclick="opener.postMessage('picked'); window.close()">Pick</button>`);
    const start = club.inside(`<a href="${inner.url}" target="_blank" onclick="event.stopPropagation()">Link</a>
      <button onclick="setTimeout(() => { const w = open('', 'w', 'width=400'); w.location.href = '${inner.url}'; w.focus() }, 50)">Script</button>
      <button onclick="picker = window.open('${picker.url}', 'p', 'width=400')">Choose</button> ${formOf(`${NOTE}<input name="choice" id="choice">`, 'target="_blank"')}
      <script>onmessage = ({ source, data }) => { if (source === picker) choice.value = data }; onbeforeunload = (event) => event.preventDefault()</script>`);
    await whileTyping(async () => {
      for (const steps of [
        [click('Link'), ...NOTING],
        [click('Script'), ...NOTING],
        [click('Choose'), click('Pick'), ...NOTING],
        [fill('Note', 'left'), navigate(inner.url), ...NOTING],
      ])
        expect(await run(start.url, steps)).toMatchObject({ status: 'succeeded', written: 'yes' });
    });
    expect(inner.sent()).toEqual(Array(3).fill({ note: 'ours' }));
    expect(start.sent()).toEqual([{ note: 'ours', choice: 'picked' }]);
  });

  test.runIf(way === 'switch').each([
    ['drops the connection', ({ drop }) => void drop()],
    ['answers 408', ({ reply }) => reply(408, 'Too slow')],
  ])('a write is not sent again when the site %s, and no tab opens for that', async (_how, onPost) => {
    const idle = '<script>for (let n = 0; n < 6; n += 1) fetch("/warm?" + n)</script>';
    const { url, sent } = club.inside(formOf(NOTE) + idle, onPost);
    const before = await chrome.addresses();
    expect([(await whileTyping(() => run(url, NOTING))).status, sent()]).toEqual(['unknown', [{ note: 'ours' }]]);
    await expect.poll(async () => (await chrome.addresses()).length).toBe(before.length + 1);
  });

  test.runIf(way === 'extension')('a write that Chrome sends again does not end as one clean write', async () => {
    const { url, sent } = club.inside(formOf(NOTE), ({ drop }) =>
      sent().length === 1 ? void setTimeout(drop, 400) : page('<p role="status">Saved</p>'),
    );
    expect(await run(url, NOTING)).toMatchObject({
      status: 'unknown',
      message: expect.stringContaining('may have been saved twice'),
    });
    expect(sent()).toHaveLength(2);
  });

  test("a pop-up's first request is guarded", async () => {
    const elsewhere = await startSite();
    onTestFinished(() => elsewhere.close());
    const { url } = club.inside(
      `<button onclick="window.open('${elsewhere.origin}/away')">Away</button><p id="end">End</p>`,
    );
    const result = await run(url, [click('Away'), collect('end', 'css=#end')]);
    expect([result.status, result.message, elsewhere.received]).toEqual([
      'broken',
      expect.stringContaining(elsewhere.origin),
      [],
    ]);
  });

  test("the owner's keys do not reach a run's tab, and leaving its page stops the run with the tool unmarked", async () => {
    const waitsForOwner = `${formOf(`${NOTE}<input name="other" autofocus>`)}<script>
      fetch(location.search.slice(1)).then(() => document.body.insertAdjacentHTML('beforeend', '<p>Ready</p>'))</script>`;
    const { url, sent } = club.serve(waitsForOwner, undefined, { title: 'Ours' });
    const comeToRun = async (act) => {
      const held = club.serve(async () => {
        const { targetId } = await eventually(async () => (await chrome.tabs()).find((tab) => tab.url.startsWith(url)));
        await chrome.send('Target.activateTarget', { targetId });
        await eventually(async () => (await screen.xdotool('getactivewindow', 'getwindowname')).startsWith('Ours'));
        await act();
        return '';
      });
      const waiting = `${url}?${held.path}`;
      return wbt.tryOut(chore(waiting, [{ do: 'wait', target: 'Ready' }, ...NOTING]));
    };
    expect(await comeToRun(() => screen.xdotool('type', 'theirs'))).toMatchObject({ status: 'succeeded' });
    const record = club.inside(`<p>Ready</p>${formOf(NOTE)}`);
    const left = await comeToRun(async () => {
      await screen.xdotool('key', 'ctrl+l');
      await screen.xdotool('type', `${record.url}\n`);
      await eventually(() => club.received.some(({ path }) => path === record.path));
    });
    expect(left).toMatchObject({ status: 'failed', written: 'no', message: expect.stringContaining('was used') });
    expect([sent(), record.sent()]).toEqual([[{ note: 'ours', other: '' }], []]);
    expect((await wbt.operate('wbt_list', {})).wbts.filter(({ needs_repair }) => needs_repair)).toEqual([]);
  });

  test('a file is downloaded', async () => {
    const file = club.serve(({ reply }) =>
      reply(200, 'a,b', { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename=a.csv' }),
    );
    const { url } = club.inside(`<a href="${file.url}">Export</a> <a href="${file.url}" target="_blank">Report</a>`);
    for (const target of ['Export', 'Report']) {
      const result = await run(url, [{ do: 'download', name: 'file', target }]);
      expect(result).toMatchObject({ status: 'succeeded' });
      expect(readFileSync(result.data.file.path, 'utf8')).toBe('a,b');
    }
  });

  test.runIf(way === 'extension')('Chrome loads the extension with no warning', async () => {
    const manager = await tabAt('chrome://extensions');
    await manager.run('chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })');
    const all = await manager.run('chrome.developerPrivate.getExtensionsInfo()');
    expect(all.find(({ name }) => name === 'WBT')).toMatchObject({ installWarnings: [], manifestErrors: [] });
  });

  test.runIf(way === 'extension')(
    "a demonstration outlasts a password manager's frames, ends in a narrow pop-up, and its draft opens",
    async () => {
      const last = club.inside('<p>Thanks</p>');
      const saved = () =>
        page(
          `<p role="status">Saved.</p><button onclick="window.open('${last.url}', 'p', 'width=220,height=300')">Receipt</button>`,
        );
      const { url, sent } = club.inside(formOf(`${NOTE}<label>Town <input name="town"></label>`), saved);
      const tab = await tabAt(url);
      await inTab(url, ({ person, press }) => press('Start Teach Mode').then(() => person.placeOfBar('Done')));
      // Playwright cannot follow a frame that goes to an extension and comes back, so it is away while forms are filled.
      for (const [selector, text] of [['[name=note]', 'Shown'], ['[name=town]', 'Oslo'], ['button']]) {
        const { x, y } = await tab.run(`document.querySelector('${selector}').getBoundingClientRect().toJSON()`);
        await tab.click(x + 5, y + 5);
        if (!text) continue;
        await eventually(async () => JSON.stringify(await tab.send('Page.getFrameTree')).includes('about:srcdoc'));
        await screen.xdotool('type', '--delay', '400', text);
        await eventually(() => tab.run(`document.activeElement.value === '${text}'`));
      }
      await eventually(() => tab.run('!!document.querySelector("[role=status]")'));
      const [left, top] = await inTab(url, async ({ person }) => {
        const [opened] = await Promise.all([person.page.waitForEvent('popup'), person.click('button')]);
        await screen.xdotool('getactivewindow', 'windowsize', '240', '500');
        await opened.waitForFunction('innerWidth < 300');
        return new Person(opened).placeOfBar('Done');
      });
      const popUp = await chrome.tabShowing(last.url);
      expect(left + 30).toBeLessThan(await popUp.run('innerWidth'));
      await popUp.click(left, top);
      const shown = await chrome.tabShowing('/teach/drf_');
      await eventually(() => shown.run('document.body.innerText.includes("Town") && document.hasFocus()'));
      const [draft_id] = /drf_\w+/.exec(await shown.run('location.href'));
      const { inputs } = await wbt.operate('draft_record', { draft_id });
      expect([inputs.map(({ example }) => example), sent()]).toEqual([
        ['Shown', 'Oslo'],
        [{ note: 'Shown', town: 'Oslo' }],
      ]);
    },
  );

  test('as someone else a run neither writes nor reads, until the owner says that it is right', async () => {
    const { url, sent } = club.inside(`<p id="pay">Salary 100</p>${formOf(NOTE)}`);
    await signInAs('Bob');
    onTestFinished(() => signInAs('Ann').then(() => wbt.json('account', 'login', 'club')));
    const reading = [collect('pay', 'css=#pay')];
    for (const steps of [NOTING, reading]) {
      const result = await run(url, steps);
      expect(result).toMatchObject({
        status: 'failed',
        message: expect.stringMatching(/shows "Bob", where .* had "Ann"/),
      });
      expect(JSON.stringify(result)).not.toContain('Salary');
    }
    expect(sent()).toEqual([]);
    await wbt.json('account', 'login', 'club');
    expect(await run(url, reading)).toMatchObject({ data: { pay: 'Salary 100' } });
  });

  test('a sign-in form that Chrome has filled in is sent', async () => {
    const { url, sent } = club.inside(formOf(NOTE));
    const before = club.posts('/login').length;
    club.logins.clear();
    const result = await whileTyping(() => run(url, NOTING));
    expect(result).toMatchObject({ status: 'succeeded' });
    const signIns = club.posts('/login').slice(before);
    expect([signIns.map(({ fields }) => fields), sent()]).toEqual([
      [{ name: 'Ann', password: 'chrome-secret' }],
      [{ note: 'ours' }],
    ]);
  });

  test('it is sent once; then the run waits in the background, and notices a sign-in from another tab', async () => {
    const { url, sent } = club.inside(formOf(NOTE));
    const before = club.posts('/login').length;
    club.logins.clear();
    club.refusesAll = true;
    const { run_id, request } = await whileTyping(() => run(url, NOTING));
    expect([request.kind, club.posts('/login').length - before]).toEqual(['takeover', 1]);
    club.refusesAll = false;
    await signInAs('Ann');
    await eventually(async () => (await wbt.operate('wbt_run_status', { run_id })).status === 'succeeded');
    expect(sent()).toEqual([{ note: 'ours' }]);
  });
});
