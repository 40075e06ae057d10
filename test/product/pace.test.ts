import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { click, collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useWbt({ needsFullBrowser: true });
const site = await useSite(startSite());

test.each([
  ['a timer', 'setTimeout(turn, 120)'],
  ['a frame', 'requestAnimationFrame(turn)'],
  ['an idle callback', 'requestIdleCallback(turn)'],
  ['a chain of messages', 'relay(50)'],
  ['a reply', "fetch('/none').then((reply) => reply.text()).then(turn)"],
])('a page that turns after %s is waited for, though its old field has the same name', async (_name, delay) => {
  const { url, sent } = site.serve(`<form method="post"><p id="box"><label>Name <input name="first"></label></p>
    <button type="button" onclick="${delay}">Next</button> <button>Save</button></form>
    <script>
      const turn = () => { first.value = box.querySelector('input').value; box.innerHTML = '<label>Name <input name="second"></label>'; };
      const first = Object.assign(document.forms[0].appendChild(document.createElement('input')), { type: 'hidden', name: 'kept' });
      function relay(left) {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => { for (const end = performance.now() + 1; performance.now() < end; ); left ? relay(left - 1) : turn(); };
        port2.postMessage(0);
      }
    </script>`);
  const steps = [navigate(url), fill('Name', 'Ada'), click('Next'), fill('Name', 'Bo'), submit('Save')];
  expect((await wbt.tryOut(definitionOf('turning', steps))).status).toBe('succeeded');
  expect(sent()).toEqual([{ kept: 'Ada', second: 'Bo' }]);
});

test('a run with no account finds nothing that the last one left in the browser', async () => {
  let loads = 0;
  site.routes['GET /cached'] = ({ reply }) => reply(200, String(++loads), { 'cache-control': 'max-age=600' });
  const { url } = site.serve(({ headers, reply }) => {
    const html = page(`<p id="out"></p><script>(async () => {
      const left = [${JSON.stringify(headers.cookie)}, localStorage.a, sessionStorage.a, name, (await indexedDB.databases())[0]?.name];
      localStorage.a = 'local'; sessionStorage.a = 'session'; name = 'name';
      await new Promise((done) => { indexedDB.open('database').onsuccess = done; });
      await (await fetch('/cached')).text();
      out.textContent = 'Left: ' + (left.filter(Boolean).join() || 'nothing');
    })()</script>`);
    reply(200, html, { 'set-cookie': 'seen=1; HttpOnly' });
  });
  await wbt.import(definitionOf('visitor', [navigate(url), collect('left', 'Left')]));
  for (const count of [1, 2, 3]) expect([(await wbt.run('visitor')).data, loads]).toEqual([{ left: 'nothing' }, count]);
});

test('the browser has every feature turned off that Playwright turns off', () => {
  const bundle = readFileSync(packageFile('node_modules/playwright-core/lib/coreBundle.js'), 'utf8');
  const [, list] = /disabledFeatures = \[(.*?)\]\.filter/s.exec(bundle);
  const theirs = [...list.matchAll(/^\s*"(\w+)"/gm)].map(([, name]) => name);
  const command = readFileSync(`/proc/${wbt.browserPids()[0]}/cmdline`, 'utf8');
  const ours = [...command.matchAll(/--disable-features=([\w,]+)/g)].at(-1)[1].split(',');
  expect([theirs.length > 5, theirs.filter((name) => !ours.includes(name))]).toEqual([true, []]);
});
