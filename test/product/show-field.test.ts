import { expect, test } from 'vitest';
import { pair, startBotApi } from '../support/bot-api.js';
import { useOwnersBrowser } from '../support/console.js';
import { fill, useSite, useWbt } from '../support/fixtures.js';
import { form, js, SAVE } from '../support/forms.js';
import { demonstrated, Person, reachableBrowser, stepsIn } from '../support/person.js';
import { Pupil } from '../support/pupil.js';
import { page, startSite } from '../support/site.js';

const browser = await reachableBrowser();
const api = await useSite(startBotApi());
const wbt = useWbt({ env: { WBT_BROWSER: browser.path, WBT_TELEGRAM_API: api.url }, settings: { step_seconds: 2 } });
const site = await useSite(startSite());
const owner = await useOwnersBrowser(wbt);
const agent = await wbt.agent();

/** No ladder finds the way: the ports are behind a tab, and a choice counts only at a button. */
const harbour = (tab = 'All ports') =>
  form(
    `<p>Port</p><div id="port" style="border:1px solid;width:200px;height:24px;cursor:pointer"></div>
    <input type="hidden" name="port">`,
    `<div id="panel" hidden style="position:absolute;left:260px;top:90px;background:#fff;border:1px solid;padding:8px">
      <button id="all">${tab}</button><ul id="ports" hidden><li>Bergen<li>Oslo<li>Tromsø</ul><button id="use">Take over</button></div>
    ${js(`let marked;port.onclick=()=>{panel.hidden=false};all.onclick=()=>{ports.hidden=false};
      ports.onclick=(e)=>{marked=e.target.textContent};
      use.onclick=()=>{port.textContent=$('[name=port]').value=marked;panel.hidden=ports.hidden=true}`)}`,
  );
const RECIPE = [
  { do: 'click' },
  { do: 'click', target: 'All ports' },
  { do: 'choose' },
  { do: 'click', target: 'Take over' },
];
const CHORE = { description: 'Books a berth.', wbt_type: 'submitting_form', wbt_automation_mode: 'autonomous' };
const PORT = { steps: [fill('Port', '{{port}}')], inputs: [{ name: 'port', type: 'text', example: 'Oslo' }] };

async function choosePort(person) {
  for (const what of ['#port', '#all', 'text=Bergen', '#use']) await person.click(what);
}

async function showPort() {
  const person = await Person.at(browser.url);
  await choosePort(person);
  await person.bar('Done');
  await person.leave();
}

test('an agent has a field shown; its recipe travels with an export, and heals', async () => {
  const served = site.serve(harbour());
  await agent.teach('start', { ...CHORE, name: 'berth', url: served.url });
  const failed = await agent.create('add_steps', PORT);
  expect([failed.ok, failed.guidance.moves]).toEqual([false, expect.arrayContaining(['show_field'])]);
  expect(failed.next).toContain('show_field');

  const reply = await demonstrated(agent, browser, PORT, choosePort, 'show_field');
  expect(stepsIn(await agent.teach('status')).at(-1), JSON.stringify(reply)).toEqual({
    ...PORT.steps[0],
    recipe: RECIPE,
  });
  expect(reply.checks.map(({ seen }) => seen).join()).toMatch(/Bergen.*Oslo/);
  expect(served.sent()).toEqual([]);
  await agent.teach('add_steps', { steps: [SAVE] });
  await agent.teach('publish');

  const exported = await wbt.operate('export', { wbt: 'berth' });
  await wbt.operate('remove', { wbt: 'berth' });
  await wbt.import(exported);
  expect(await wbt.run('berth', { port: 'Nowhere' })).toMatchObject({ status: 'invalid_input', written: 'no' });
  site.routes[`GET ${served.path}`] = page(harbour('Every port'));
  expect(await wbt.run('berth', { port: 'Tromsø' })).toMatchObject({
    status: 'succeeded',
    healed: [{ was: 'All ports', now: 'Every port' }],
  });
  expect(served.sent()).toEqual([{ port: 'Oslo' }, { port: 'Tromsø' }]);
});

test('a showing in which nothing is filled changes nothing', async () => {
  await agent.teach('start', { ...CHORE, name: 'idle', url: site.serve(harbour()).url });
  const reply = await demonstrated(agent, browser, PORT, (person) => person.click('#port'), 'show_field');
  expect(JSON.stringify(reply)).toContain('saw no value go into a field');
  expect(stepsIn(await agent.teach('status'))).toHaveLength(1);
});

test('a value that shows in another place is read there', async () => {
  const served = site.serve(
    form(
      `<p><button type="button" id="opener">Pilot</button></p><dl><dt>Assigned</dt><dd id="who">Nobody</dd></dl><input type="hidden" name="pilot">`,
      `<ul id="names" hidden style="position:absolute;left:200px;top:60px;background:#fff"><li>Ada<li>Bo<li>Cy</ul>
      ${js(`$('#opener').onclick=()=>{names.hidden=false};
        names.onclick=(e)=>{if(e.target.textContent!=='Cy')who.textContent=$('[name=pilot]').value=e.target.textContent;names.hidden=true}`)}`,
    ),
  );
  await agent.teach('start', { ...CHORE, name: 'pilot', url: served.url });
  const step = { steps: [fill('Pilot', '{{pilot}}')], inputs: [{ name: 'pilot', type: 'text', example: 'Ada' }] };
  const show = async (person) => {
    for (const what of ['#opener', 'li >> text=Bo']) await person.click(what);
  };
  const reply = await demonstrated(agent, browser, step, show, 'show_field');
  expect(
    stepsIn(await agent.teach('status'))
      .at(-1)
      .recipe?.at(-1),
    JSON.stringify(reply),
  ).toEqual({ do: 'check', target: 'Assigned' });
  await agent.teach('add_steps', { steps: [SAVE] });
  await agent.teach('publish');
  expect(await wbt.run('pilot', { pilot: 'Cy' })).toMatchObject({ status: 'invalid_input', written: 'no' });
  expect(await wbt.run('pilot', { pilot: 'Bo' })).toMatchObject({ status: 'succeeded' });
  expect(served.sent()).toEqual([{ pilot: 'Ada' }, { pilot: 'Bo' }]);
});

test('a demonstration yields the recipe by itself', async () => {
  const served = site.serve(harbour());
  const reply = await demonstrated(agent, browser, { url: served.url }, async (person) => {
    await choosePort(person);
    await person.send('text=Save');
  });
  expect([reply.ok, stepsIn(reply)[1]], JSON.stringify(reply)).toEqual([true, { ...PORT.steps[0], recipe: RECIPE }]);
  const { wbt: tool } = await agent.teach('publish');
  expect(await wbt.run(tool.name, { port: 'Tromsø' })).toMatchObject({ status: 'succeeded' });
  expect(served.sent()).toEqual([{ port: 'Bergen' }, { port: 'Tromsø' }]);
});

test('the console offers to be shown', async () => {
  const { url } = site.serve(harbour());
  const pupil = await Pupil.of(owner);
  await pupil.twin.goto(url);
  await pupil.start(url, 'Console berth');
  await pupil.point(pupil.twin.locator('#port'), /Port/);
  await pupil.answer({ Example: 'Oslo' });
  await pupil.press('Add and try');
  await pupil.sees('Show me once');
  await pupil.inspect('show-offer');
  await pupil.press('Show me once');
  await pupil.sees(/by hand, once/);
  await pupil.inspect('showing');
  await showPort();
  await pupil.added();
  await pupil.inspect('shown');
  expect(owner.faults).toEqual([]);
});

test('Telegram offers to be shown', async () => {
  const phone = await pair(wbt, api);
  phone.say('/new');
  await phone.choose(/Go on with a draft/, 'A new tool');
  await phone.type(/What is the chore/, 'Chat berth');
  await phone.choose(/be called/, 'chat_berth');
  await phone.choose(/send a form/, 'It sends a form');
  await phone.choose(/your approval/, 'Ask me each time');
  await phone.type(/web address/, site.serve(harbour()).url);
  await phone.choose(/What do you do next/, 'Fill in a field');
  await phone.type(/Which field/, 'Port');
  await phone.type(/what value/, 'Oslo');
  await phone.choose(/from run to run/, 'Yes, ask each time');
  await phone.choose(/Will you show me once/, 'Show me once');
  await phone.next(/by hand, once.*wbt open/s);
  await showPort();
  await phone.next(/That worked.*Oslo/s);
});
