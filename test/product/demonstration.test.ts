import { expect, test } from 'vitest';
import { liveView, useOwnersBrowser } from '../support/console.js';
import { click, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startFlights } from '../support/flights.js';
import { CREDENTIALS, codeForm, passwordForm, startGatehouse } from '../support/gatehouse.js';
import { demonstrated, Person, reachableBrowser, stepsIn } from '../support/person.js';
import { Pupil } from '../support/pupil.js';
import { page, startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const browser = await reachableBrowser();
const wbt = useWbt({ env: { WBT_BROWSER: browser.path } });
const site = await useSite(startSite());
const other = await useSite(startSite());
const flights = await useSite(startFlights());
const owner = await useOwnersBrowser(wbt);
const agent = await wbt.agent();

async function shown(args, show) {
  const reply = await demonstrated(agent, browser, typeof args === 'string' ? { url: args } : args, show);
  expect(reply.ok, JSON.stringify(reply, null, 1)).toBe(true);
  return reply;
}

async function publishAndRun(parameters) {
  const { wbt: tool } = await agent.teach('publish');
  return wbt.run(tool.name, parameters);
}

const TRIP = `<h1>Book a trip</h1><p id="lead">Fill in the form.</p>
  <nav><button type="button" id="menu" onclick="items.hidden = !items.hidden">Menu</button>
    <div id="items" hidden style="position:absolute;left:600px"><a href="/help">Help</a></div> <a href="/help">Rules</a></nav>
  <form method="post">
    <p><label>Traveller <input name="who" required></label>
    <p><label>Nights <input name="nights" type="number" value="1"></label> <label>Total <input name="total"></label>
    <p><label>Class <select name="class"><option>Economy<option>Business</select></label>
    <div><span id="to">Destination</span> <div role="combobox" aria-labelledby="to" id="box" tabindex="0" style="border:1px solid;width:200px;height:22px"></div>
      <ul role="listbox" id="list" hidden style="position:absolute;background:#fff"><li role="option">Oslo<li role="option">Rome</ul>
      <input type="hidden" name="to"></div>
    <div><label>Leaving on <input name="day" placeholder="YYYY-MM-DD"></label> <a href="#" id="opener">Calendar</a></div>
    <p><label><input type="checkbox" name="insured"> Insured</label> <label><input type="checkbox" name="meal"> Meal</label>
    <fieldset><legend>Seat</legend><label><input type="radio" name="seat" value="w">Window</label><label><input type="radio" name="seat" value="a">Aisle</label></fieldset>
    <button>Book</button></form>
  <div id="days" hidden style="position:fixed;left:500px;top:200px;background:#fff"><a href="#" id="later">Later</a> <a href="#">14</a> <a href="#">15</a></div>
  <script>const form = document.forms[0]; let month = 3;
    box.onclick = () => { list.hidden = !list.hidden };
    list.onclick = ({ target }) => { box.textContent = form.to.value = target.textContent; list.hidden = true };
    document.getElementById('opener').onclick = () => { days.hidden = false; return false };
    days.onclick = ({ target }) => { if (target === later) month += 1; else { form.day.value = '2031-0' + month + '-' + target.textContent; days.hidden = true } return false };
    form.nights.oninput = () => { form.total.value = form.nights.value * 80 };
  </script>`;

test('slips, wrong turns and corrections leave no trace, and a widget is one field', async () => {
  site.routes['GET /help'] = page('<h1>Help</h1><a href="/help?more">More</a>');
  const trip = site.serve(TRIP, ({ fields }) => page(`<p role="status">Trip 4711 for ${fields.who} was booked.</p>`));
  const reply = await shown(trip.url, async (person) => {
    await person.follow('Rules');
    await person.page.goBack();
    await person.click('#lead');
    await person.click('#menu');
    await person.click('#menu');
    await person.page.mouse.wheel(0, 200);
    await person.type('[name=nights]', '30');
    await person.choose('[name=class]', 'Bu');
    for (const city of ['Oslo', 'Rome']) {
      await person.click('#box');
      await person.click(`text=${city}`);
    }
    await person.click('#opener');
    await person.click('#later');
    await person.click('#days >> text=15');
    await person.click('[name=meal]');
    await person.click('[name=meal]');
    await person.click('text=Insured');
    await person.click('text=Window');
    await person.click('text=Aisle');
    await person.click('button:text("Book")');
    await person.type('[name=who]', 'Adx');
    await person.press('Backspace');
    await person.press('a');
    await person.type('[name=nights]', '3');
    await person.send('button:text("Book")');
    await person.mark('This proves it worked', '[role=status]');
  });
  expect(stepsIn(reply)).toEqual([
    navigate(trip.url),
    fill('Class', '{{class}}'),
    fill('Destination', '{{destination}}'),
    fill('Leaving on', '{{leaving_on}}'),
    fill('Insured', '{{insured}}'),
    fill('Seat', '{{seat}}'),
    fill('Traveller', '{{traveller}}'),
    fill('Nights', '{{nights}}'),
    submit('Book', { expect: { text: 'for {{traveller}} was booked.' } }),
  ]);
  expect(reply.draft).toMatchObject({ name: 'book_a_trip', wbt_type: 'submitting_form' });
  expect(reply.draft.inputs).toMatchObject([
    { type: 'choice', options: ['Economy', 'Business'], example: 'Business', required: false },
    { type: 'choice', example: 'Rome' },
    { type: 'date', example: '2031-04-15' },
    { type: 'boolean', example: true },
    { type: 'choice', options: ['Window', 'Aisle'], example: 'Aisle' },
    { type: 'text', example: 'Ada' },
    { type: 'number', example: 3 },
  ]);
  expect(reply.evidence.join('\n')).toContain(`Clicked "Book": sent POST ${trip.path}`);
  expect(trip.sent()).toHaveLength(1);

  const again = await agent.create('add_steps', {
    step_id: reply.draft.pages[0].steps.at(-1).id,
    steps: [submit('Book')],
  });
  expect(again.checks.at(-1).seen).toContain('The demonstration has sent these very values');
  await agent.teach('set', { rename: { traveller: 'guest' }, constants: ['class', 'insured'] });
  const values = { guest: 'Bo', nights: 2, destination: 'Oslo', leaving_on: '2032-01-02', seat: 'Window' };
  expect(await publishAndRun(values)).toMatchObject({ status: 'succeeded' });
  expect(trip.sent().slice(1)).toEqual([
    {
      who: 'Bo',
      nights: '2',
      total: '160',
      class: 'Business',
      to: 'Oslo',
      day: '2032-01-02',
      insured: 'on',
      seat: 'w',
    },
  ]);
});

test('the review tells of a tool that the page has for the job', async () => {
  const reply = await shown(flights.origin, async (person) => {
    await person.type('[name=email]', 'ana@example.com');
    await person.send('Enter');
  });
  expect([reply.site_tools[0].name, reply.next]).toEqual([
    'joinNewsletter',
    expect.stringContaining('tools of its own'),
  ]);
});

test("a page's script cannot add a step to a recording", async () => {
  const form = site.serve(`<h1>Add note</h1><form method="post"><label>Note <input name="note"></label>
    <label>Payee <input name="payee"></label> <label id="tick">Agree <input type="checkbox" name="agree"></label>
    <button type="button" id="wipe" onclick="this.textContent += '!'">Wipe</button> <button id="save">Save</button></form>
    <script>function forge() {
      const { payee } = document.forms[0], had = document.activeElement;
      for (const name of ['pointerdown', 'mousedown', 'click', 'keydown', 'beforeinput', 'input', 'change'])
        for (const target of [wipe, payee, document.documentElement.lastElementChild])
          target.dispatchEvent(new (name === 'keydown' ? KeyboardEvent : PointerEvent)(name, { bubbles: true, composed: true, key: 'Enter' }));
      wipe.click();
      tick.click();
      payee.focus();
      document.execCommand('insertText', false, 'M');
      had.focus();
      const report = JSON.stringify({ type: 'press', number: 99, aim: { label: 'Wipe', target: { find: 'Wipe' }, rows: [] }, document: 'x' });
      for (const name of Object.getOwnPropertyNames(window)) if (/wbt|record/i.test(name) && !/^[A-Z]/.test(name)) window[name](report);
      postMessage({ type: 'mode', mode: 'collect' }, '*');
    }
    forge();
    addEventListener('keyup', forge);</script>`);
  const reply = await demonstrated(agent, browser, { url: form.url }, async (person) => {
    await person.type('[name=note]', 'Hi');
    await person.send('#save');
  });
  expect(form.sent()[0].payee).toMatch(/^MM+$/);
  expect(stepsIn(reply)).toEqual([navigate(form.url), fill('Note', '{{note}}'), submit('Save')]);
});

test('a search and the row that it led to are one input, and a second demonstration shows what varies', async () => {
  const parts = { 'P-100': 'Low', 'P-1001': 'Low', 'P-200': 'Low' };
  site.routes['GET /parts'] = ({ query }) =>
    page(`<h1>Parts</h1><form><input type="search" name="q" aria-label="Search"></form><table><tr><th>Part no<th>Stock<th></tr>
      ${Object.entries(parts)
        .filter(([number]) => number.includes(query.get('q') ?? ''))
        .map(([number, stock]) => `<tr><td>${number}<td>${stock}<td><a href="/part?n=${number}">Edit</a>`)
        .join('')}</table>`);
  site.routes['GET /part'] = ({ query }) =>
    page(`<h1>Change part ${query.get('n')}</h1><form method="post"><label>Stock <select name="stock"><option>Low<option>High<option>None</select></label>
      <label>Checked by <input name="by"></label> <label>Remark <input name="remark"></label> <button>Save</button></form>`);
  site.routes['POST /part'] = ({ query, fields, redirect }) => {
    parts[query.get('n')] = fields.stock;
    redirect('/parts');
  };
  const change = (search, number, stock, remark) => async (person) => {
    for (const text of ['nothing', search]) {
      await person.type('[name=q]', text);
      await person.send('Enter');
    }
    const row = () => person.page.getByRole('row').filter({ has: person.page.getByText(number, { exact: true }) });
    await person.follow('Edit', row());
    await person.choose('[name=stock]', stock);
    await person.type('[name=by]', 'Ada');
    if (remark) await person.type('[name=remark]', remark);
    await person.send('button');
    await person.mark('This proves it worked', row().getByText(stock));
  };
  const url = `${site.origin}/parts`;
  const first = await shown(url, change('100', 'P-100', 'High'));
  const row = { row: '{{part_no}}', column: 'Part no' };
  expect(first.draft.name).toBe('change_part');
  expect(first.draft.inputs[0]).toMatchObject({ name: 'part_no', identity: true, example: 'P-100' });
  expect(first.draft.pages.map(({ name }) => name)).toEqual(['Parts', 'Change part']);
  expect(first.draft.verify).toMatchObject([
    navigate(url),
    { do: 'check', target: { find: 'Stock', ...row }, equals: '{{stock}}', test: 'passed' },
  ]);

  const second = await shown({}, change('P-200', 'P-200', 'None', 'Gone'));
  expect(stepsIn(second)).toEqual([
    navigate(url),
    fill('Search', '{{part_no}}'),
    { do: 'press', key: 'Enter' },
    click({ find: 'Edit', ...row }),
    fill('Stock', '{{stock}}'),
    fill('Checked by', 'Ada'),
    fill('Remark', '{{remark}}'),
    submit('Save'),
  ]);
  expect(site.posts('/part')).toHaveLength(2);
  const run = await publishAndRun({ part_no: 'P-1001', stock: 'None' });
  expect(run).toMatchObject({ status: 'succeeded', verified: 'read_back' });
  expect(parts).toEqual({ 'P-100': 'High', 'P-1001': 'None', 'P-200': 'None' });
  expect(await wbt.run('change_part', { part_no: 'P-10' })).toMatchObject({ status: 'not_found', written: 'no' });
});

test('an id in a typed address is an input; values and a table are collected, and pointing clicks nothing', async () => {
  for (const id of [7, 8]) {
    site.routes[`GET /invoices/${id}`] =
      page(`<h1>Invoice ${id}</h1><dl><dt>Amount<dd><a href="/paid">$${id}.50</a></dl>
      <table><tr><th>Article<th>Price</tr><tr><td>Bolt<td>$1.00<tr><td>Nut ${id}<td>$2.25</table>`);
  }
  const reply = await shown(site.serve('<a href="/help">Help</a>').url, async (person) => {
    await person.follow('Help');
    await person.page.goto(`${site.origin}/invoices/7`);
    await person.mark('Collect this', 'dd a');
    await person.mark('Collect this', 'text=Bolt');
  });
  expect(stepsIn(reply)[0]).toEqual(navigate(`${site.origin}/invoices/{{invoice_id}}`));
  expect(reply.draft.wbt_type).toBe('getting_data');
  expect(site.received.filter(({ path }) => path === '/paid')).toEqual([]);
  expect((await publishAndRun({ invoice_id: '8' })).data).toEqual({
    amount: 8.5,
    rows: [
      { article: 'Bolt', price: 1 },
      { article: 'Nut 8', price: 2.25 },
    ],
  });
});

test('it records in a hovered menu, a pop-up, a shadow root and a frame of another site, and takes a save by script', async () => {
  const foreign = other.origin.replace('127.0.0.1', 'localhost');
  const framed = other.serve(`<x-box></x-box> <button onclick="send()">Go</button><p role="status"></p><script>
    const root = document.querySelector('x-box').attachShadow({ mode: 'open' });
    root.innerHTML = '<label>Voucher <input></label>';
    const send = () => fetch(location.pathname, { method: 'POST', headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ voucher: root.querySelector('input').value }) }).then(() => { document.querySelector('p').textContent = 'It was saved.' });
    </script>`);
  const popUp = site.serve(`<h1>Redeem</h1><iframe src="${foreign}${framed.path}"></iframe>`);
  const { url } = site.serve(`<style>li ul { display: none; position: absolute } li:hover ul { display: block }</style>
    <nav><ul><li><span>Extras</span><ul><li><a href="${popUp.path}" target="_blank">Vouchers</a></ul></ul></nav>`);
  const reply = await shown(url, async (person) => {
    const opener = person.page;
    await opener.getByText('Extras').hover();
    [person.page] = await Promise.all([opener.context().waitForEvent('page'), person.click('text=Vouchers')]);
    const frame = person.page.frameLocator('iframe');
    await frame.locator('html > div[popover]').waitFor({ state: 'attached' });
    await person.type(frame.getByLabel('Voucher'), 'SPRING');
    await person.click(frame.getByText('Go'));
    await frame.getByText('It was saved.').waitFor();
  });
  expect(stepsIn(reply).slice(1)).toEqual([
    { do: 'hover', target: 'Extras' },
    click('Vouchers'),
    fill('Voucher', '{{voucher}}'),
    submit('Go'),
  ]);
  expect(await publishAndRun({ voucher: 'AUTUMN' })).toMatchObject({ status: 'succeeded' });
  expect(framed.sent()).toEqual([{ voucher: 'SPRING' }, { voucher: 'AUTUMN' }]);
});

test('promise 2: a sign-in becomes the account, and no password or code is recorded', async () => {
  const form =
    page(`<h1>Add user</h1><a href="/out">Sign out</a><form method="post" action="/users"><label>Name <input name="name"></label>
    <label>Their key <input type="password" id="key" name="key"></label> <button type="button" onclick="key.type = 'text'">Show</button> <button>Save</button></form>`);
  const gate = await startGatehouse((own) => ({
    'POST /in': (request) => page(own.isRight(request) ? codeForm() : 'No'),
    'POST /code': (request) => own.admit(request),
    'GET /home': (request) => (own.isIn(request) ? form : request.redirect('/login')),
  }));
  const reply = await shown(gate.url, async (person) => {
    await person.type('[name=u]', CREDENTIALS.username);
    await person.type('[name=p]', CREDENTIALS.password);
    await person.send('Enter');
    await person.type('[name=code]', '481516');
    await person.send('text=Verify');
    await person.type('[name=name]', 'Bo');
    await person.click('text=Show');
    await person.type('#key', 'marked-key');
    await person.send('text=Save');
  });
  expect(stepsIn(reply)).toEqual([navigate(gate.url), fill('Name', '{{name}}'), submit('Save')]);
  expect(reply.notes).toEqual(['"Their key" takes a password or a code, so it was not recorded.']);
  expect(await publishAndRun({ name: 'Cy' })).toMatchObject({ status: 'succeeded' });
  expect([gate.sent('/in').length, gate.sent('/users').map(({ name }) => name)]).toEqual([1, ['Bo', 'Cy']]);
  expect((await wbt.operate('account_list', {})).accounts).toMatchObject([{ name: reply.draft.account, stored: [] }]);
  gate.close();
  const stored = await wbt.withDatabase((query) => query('select state::text from drafts'));
  expect(JSON.stringify([reply, stored])).not.toMatch(/sesame|481516|marked-key/);
});

test('a guided and a demonstrated tool for one chore send the site the same request', async () => {
  const trip = site.serve(TRIP);
  const values = {
    traveller: 'Cy',
    nights: 5,
    destination: 'Oslo',
    leaving_on: '2032-01-02',
    insured: true,
    seat: 'Window',
  };
  await shown(trip.url, async (person) => {
    await person.type('[name=who]', 'Ada');
    await person.type('[name=nights]', '3');
    await person.click('#box');
    await person.click('text=Rome');
    await person.type('[name=day]', '2031-03-15');
    await person.click('text=Insured');
    await person.click('text=Aisle');
    await person.send('button:text("Book")');
  });
  expect(await publishAndRun(values)).toMatchObject({ status: 'succeeded' });

  const chore = {
    name: 'guided_trip',
    description: 'Book.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'supervised',
  };
  await agent.teach('start', { ...chore, url: trip.url });
  const { proposal } = await agent.teach('look');
  const inputs = proposal.inputs.map((input) => ({ ...input, example: values[input.name], required: false }));
  await agent.teach('add_steps', { steps: proposal.steps.filter((step) => step.do === 'fill'), inputs });
  await agent.teach('add_steps', { steps: [submit('Book')], skip_submit: true });
  expect(await publishAndRun(values)).toMatchObject({ status: 'succeeded' });
  const [, fromDemonstration, fromGuide] = site.posts(trip.path);
  expect(fromGuide.body).toContain('who=Cy&nights=5');
  expect(fromDemonstration).toEqual(fromGuide);
});

test('in the console it is shown in the live view, reviewed and published', async () => {
  const form = site.serve(
    '<h1>Add note</h1><form method="post"><label>Note <input name="note"></label> <label>Team <input name="team"></label> <button>Save</button></form>',
  );
  const pupil = await Pupil.of(owner);
  const { tab } = pupil;
  await pupil.visit(`/teach?url=${encodeURIComponent(form.url)}`);
  await pupil.press('Do it once');
  const view = await liveView(tab);
  // The test cannot see the picture, so it asks the page itself where things are.
  const livePage = await Person.at(browser.url);
  async function clickInView(selector) {
    const { x, y } = await livePage.locate(selector).boundingBox();
    await view.click(x + 8, y + 8);
  }
  for (const [name, text] of Object.entries({ note: 'First', team: 'Red' })) {
    await clickInView(`[name=${name}]`);
    await tab.keyboard.type(text);
  }
  await pupil.inspect('demonstrating');
  await clickInView('button');
  await livePage.locate('[role=status]').waitFor();
  await view.click(...(await livePage.placeOfBar('Done')));
  await livePage.leave();

  await pupil.press('Edit note');
  await tab.getByLabel('Name', { exact: true }).fill('Remark');
  await tab.getByLabel('A run may leave it out').uncheck();
  await pupil.press('Save');
  await pupil.press('Edit team');
  await tab.getByLabel('Always use the example').check();
  await pupil.press('Save');
  await pupil.sees('Set "Team" to "Red"');
  await pupil.ready();
  await tab.getByText('What WBT saw').click();
  await pupil.inspect('demonstrated');
  await pupil.publish();
  expect(await wbt.run('add_note')).toMatchObject({ status: 'invalid_input' });
  expect(await wbt.run('add_note', { remark: 'Second' })).toMatchObject({ status: 'succeeded' });
  expect(form.sent()).toEqual([
    { note: 'First', team: 'Red' },
    { note: 'Second', team: 'Red' },
  ]);
  expect(owner.faults).toEqual([]);
});

test('wbt teach waits for the demonstration and prints the draft; one with no step is an error', async () => {
  const { url } = site.serve('<h1>Account</h1><p>Balance: $5.00</p>');
  async function teach(show) {
    const teaching = wbt.cli(['teach', url]);
    await eventually(async () =>
      (await wbt.operate('wbt_requests', {})).requests.some(({ demonstration }) => demonstration),
    );
    const person = await Person.at(browser.url);
    await show(person);
    await person.bar('Done');
    await person.leave();
    return teaching;
  }
  expect(await teach((person) => person.click('h1'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no step to keep'),
  });
  const { code, stdout } = await teach((person) => person.mark('Collect this', 'p'));
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^get_balance\(\)\n.*\n {2}2\. Read "Balance".*#\/teach\/drf_/s),
  ]);
});

test('a sign-in form beside the chore and a heartbeat are no part of it, and a line that had values is not a new one', async () => {
  const line = (n, item = '') =>
    `<tr><td><input name="item${n}" value="${item}"><td><input name="count${n}" value="${item && 1}">`;
  const basket =
    site.serve(`<aside>${passwordForm()}</aside><h1>Basket</h1><p id="lead">Your things.</p><form method="post">
    <table><tr><th>Article<th>Count</tr>${line(1, 'Bolt')}${line(2)}${line(3)}</table><button id="order">Order</button></form>
    <script>const beat = () => fetch('/beat', { method: 'POST' }); beat(); setInterval(beat, 200)</script>`);
  const reply = await shown(site.serve(`<a href="${basket.path}">Basket</a>`).url, async (person) => {
    await person.follow('Basket');
    await person.page.waitForRequest('**/beat');
    await person.click('#lead');
    await person.page.waitForRequest('**/beat');
    await person.type('[name=count1]', '5');
    await person.type('[name=item2]', 'Nut');
    await person.type('[name=count2]', '2');
    await person.send('#order');
  });
  expect([reply.draft.account, stepsIn(reply).map((step) => step.do)]).toEqual([
    undefined,
    ['navigate', 'click', 'fill', 'each', 'submit'],
  ]);
  const lines = [
    { article: 'Pin', count: '3' },
    { article: 'Cog', count: '4' },
  ];
  expect(await publishAndRun({ count: '9', lines })).toMatchObject({ status: 'succeeded' });
  expect(basket.sent()[1]).toEqual({
    item1: 'Bolt',
    count1: '9',
    item2: 'Pin',
    count2: '3',
    item3: 'Cog',
    count3: '4',
  });
});

test('a link that saves by GET is the write, and neither the test nor the search for its record follows it again', async () => {
  site.routes['GET /remove'] = page('<h1>Notes</h1><p role="status">The note was removed.</p>');
  const { url } = site.serve('<h1>Notes</h1><label>Reason <input></label> <a href="/remove?note=old">Remove note</a>');
  const reply = await shown(url, async (person) => {
    await person.type('input', 'Outdated');
    await person.follow('Remove note');
  });
  expect(stepsIn(reply).at(-1)).toEqual(submit('Remove note'));
  expect(site.received.filter(({ path }) => path === '/remove')).toHaveLength(1);
});

test('closing a notice is no step, and accepting cookies is one only while the banner shows', async () => {
  const layer = (top, html) => `<div style="position:fixed;top:${top}px;background:#eee">${html}</div>`;
  const chore = '<h1>Account</h1><p>Balance: $5.00</p>';
  const { url, path } =
    site.serve(`${chore}${layer(300, '<p>Welcome back.</p><button onclick="this.parentNode.remove()">Close</button>')}
    ${layer(500, `<p>We use cookies here.</p><button onclick="fetch('/consent', { method: 'POST' }); this.parentNode.remove()">Accept all</button>`)}`);
  const reply = await shown(url, async (person) => {
    await person.click('text=Close');
    await person.click('text=Accept all');
    await person.mark('Collect this', 'text=Balance');
  });
  expect(stepsIn(reply).slice(1, -1)).toEqual([click('Accept all', { when: { text: 'We use cookies here.' } })]);
  site.routes[`GET ${path}`] = page(chore);
  expect((await publishAndRun()).data).toEqual({ balance: 5 });
});

test('a download and an accepted question are kept, and closing the page ends the demonstration', async () => {
  site.routes['GET /report'] = ({ reply }) =>
    reply(200, 'a,b', { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename=r.csv' });
  const form = site.serve(`<h1>Reports</h1><a href="/report">Export</a>
    <form method="post" onsubmit="return confirm('Sure?')"><button>Archive all</button></form>`);
  agent.draftId = undefined;
  await wbt.import(definitionOf('allow_site', [navigate(form.url), submit('Archive all')]));
  const { request } = await agent.create('demonstrate', { url: form.url });
  expect((await agent.create('undo')).message).toBe('The person is still showing the chore.');
  const person = await Person.at(browser.url);
  await Promise.all([person.page.waitForResponse('**/report'), person.click('text=Export')]);
  person.page.once('dialog', (dialog) => dialog.accept());
  await person.send('button');
  await person.page.close();
  await person.leave();
  await agent.call('wbt_requests', { request_id: request.id, wait_seconds: 30 });
  expect(stepsIn(await agent.teach('status')).slice(1)).toEqual([
    { do: 'download', name: 'export', target: 'Export' },
    submit('Archive all', { dialog: 'accept' }),
  ]);
  expect(form.sent()).toHaveLength(1);
});

test.each([
  ['a link that leads back to its page', (url) => `<a href="${url}">Tomatoes</a>`, 'GET'],
  [
    'a request that looks like a lookup',
    (url) =>
      `<a href="#" onclick="fetch('${url}/log', { method: 'POST', body: bed.value }); return false">Tomatoes</a>`,
    'POST',
  ],
])('checking a demonstration does not repeat a write by %s', async (_what, control, method) => {
  const path = `/water-by-${method}`;
  const garden = site.serve(`<h1>Garden</h1><label>Bed <input id="bed"></label> ${control(path)}`);
  site.routes[`GET ${path}`] = ({ redirect }) => redirect(garden.path);
  const waterings = () => site.received.filter((request) => request.path.startsWith(path));
  await shown(garden.url, async (person) => {
    await person.type('#bed', 'North side');
    await person.click('text=Tomatoes');
    await eventually(() => waterings().length > 0);
  });
  expect(waterings()).toHaveLength(1);
});
