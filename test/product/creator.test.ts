import { beforeAll, describe, expect, test } from 'vitest';
import { click, collect, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { FAULTS, startLedger } from '../support/ledger.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt({ settings: { step_seconds: 1 } });
const ledger = await useSite(startLedger());
const site = await useSite(startSite());
let agent;

beforeAll(async () => {
  await wbt.addAccount('ledger', ledger);
  agent = await wbt.agent();
});

const chore = (name, rest) => ({
  name,
  description: 'A chore.',
  wbt_type: 'submitting_form',
  wbt_automation_mode: 'autonomous',
  ...rest,
});
const entry = (reference) => ({
  inputs: [{ name: 'reference', type: 'text', example: reference }],
  steps: [fill('Reference', '{{reference}}'), fill('Amount', 5)],
});
const draft = async () => (await agent.create('status')).draft;

async function reachTheForm(name, reference) {
  await agent.teach('start', chore(name, { url: ledger.url, account: 'ledger' }));
  await agent.teach('add_steps', { steps: [click('New entry')] });
  await agent.teach('add_steps', entry(reference));
}

describe('the conversation', () => {
  test('the guide lists the stages with their testing points', async () => {
    const { stages, next } = await agent.create('guide');
    expect(stages.filter((stage) => stage.testing_point).length).toBeGreaterThan(5);
    expect(next).toContain('start');
  });

  test('a description and a mode are required', async () => {
    const reply = await agent.create('start', { name: 'x', wbt_type: 'getting_data', url: ledger.url });
    expect(reply).toMatchObject({
      isError: true,
      message: '"start" needs description, wbt_automation_mode.',
      next: expect.stringContaining('Ask the person'),
    });
  });

  test('an address that does not open is said so, and the same draft goes on with a good one', async () => {
    const failed = await agent.create('start', chore('entry', { url: `${ledger.origin}/nowhere` }));
    expect(failed).toMatchObject({ ok: false, checks: [{ ok: false, seen: expect.stringContaining('HTTP 404') }] });
    expect(await agent.create('start', chore('entry', { url: ledger.url }))).toMatchObject({
      ok: true,
      draft_id: failed.draft_id,
      next: expect.stringContaining('account "ledger"'),
    });
    await agent.teach('sign_in');
  });

  test('a failed testing point keeps the draft as it was, and lists the nearest things', async () => {
    const before = await draft();
    const failed = await agent.create('add_steps', { steps: [click('New entry'), fill('Amont', 5)] });
    expect(failed.checks.map(({ ok }) => ok)).toEqual([true, false]);
    expect(failed.nearest[0]).toBe('text box "Amount"');
    expect(await draft()).toEqual(before);
    await agent.teach('add_steps', { steps: [click('New entry')] });
  });

  test('a mistake in a call is named, with its mend', async () => {
    const messageOf = async (args) => (await agent.create('add_steps', args)).message;
    expect(await messageOf({ steps: [{ do: 'fill', traget: 'A', value: 'x' }] })).toContain(
      'Unknown key "traget". Did you mean "target"?',
    );
    expect(await messageOf({ steps: [fill('Reference', '{{ref}}')] })).toContain('Add it to "inputs"');
    expect(
      await messageOf({ steps: [fill('Reference', '{{ref}}')], inputs: [{ name: 'ref', type: 'text' }] }),
    ).toContain('no example');
    expect((await agent.create('publish')).message).toContain('needs a "submit" step');
  });

  test('look describes the page, proposes the whole form, and can show it', async () => {
    const { structuredContent, content } = await agent.client.callTool({
      name: 'wbt_creator',
      arguments: { action: 'look', draft_id: agent.draftId, screenshot: true },
    });
    expect(structuredContent.page).toMatchObject({
      buttons: ['Save'],
      links: ['New entry', 'Entries', 'Log out'],
      fields: [{ label: 'Reference' }, { label: 'Amount' }, { type: 'file' }],
    });
    expect(structuredContent.proposal.steps).toEqual([
      fill('Reference', '{{reference}}'),
      fill('Amount', '{{amount}}'),
      fill('Receipt', '{{receipt}}'),
      submit('Save'),
    ]);
    expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
  });

  test("the form's refusal comes back, and the mended submit goes through and is a run", async () => {
    ledger.faults.set('BAD', 'refused');
    await agent.teach('add_page', { name: 'New entry', description: 'The form' });
    await agent.teach('add_steps', entry('BAD'));
    expect(await agent.create('add_steps', { steps: [submit('Save')] })).toMatchObject({
      ok: false,
      errors: [{ field: 'Amount', message: 'Too much.' }],
    });

    const sent = await agent.teach('add_steps', { steps: [submit('Save')], inputs: entry('T-1').inputs });
    expect(ledger.saved('T-1')).toBe(1);
    expect(await wbt.operate('run_record', { run_id: sent.run_id })).toMatchObject({
      status: 'succeeded',
      written: 'yes',
      parameters: { reference: 'T-1' },
    });
    expect(sent.proposal.verify[0]).toEqual(navigate(`${ledger.origin}/entries?q={{reference}}`));
    await agent.teach('set', { verify: sent.proposal.verify });
  });

  test('after a restart the draft goes on to a second page, and nothing is sent again', async () => {
    await wbt.stop();
    await agent.teach('add_page', { name: 'Result' });
    const read = await agent.teach('add_steps', {
      steps: [collect('amount', { find: 'Amount', row: '{{reference}}' }, { as: 'number' })],
    });
    expect(read.checks[0].seen).toBe('amount is 5.');
    await agent.teach('test');
    expect(ledger.attempts('T-1')).toBe(1);
  });

  test('publishing ends with a sentence that runs it, and the test counts as that chore done', async () => {
    expect((await agent.teach('publish')).next).toMatch(/Run entry with reference "T-1"\.$/);
    expect((await agent.call('wbt_get', { wbt: 'entry' })).pages.map(({ name }) => name)).toEqual([
      'New entry',
      'Result',
    ]);
    expect(await agent.call('entry', { reference: 'T-1' })).toMatchObject({ repeated: true });
    expect(await agent.call('entry', { reference: 'T-2' })).toMatchObject({
      status: 'succeeded',
      verified: 'read_back',
      data: { amount: 5 },
    });
    expect([ledger.attempts('T-1'), ledger.attempts('T-2')]).toEqual([1, 1]);
  });

  test('an edit replaces one step, sends nothing, and is a new revision under the same id', async () => {
    const { id } = await agent.call('wbt_get', { wbt: 'entry' });
    const { draft: outline } = await agent.teach('edit', { wbt: 'entry' });
    const [amount, save] = outline.pages[0].steps.slice(-2);
    const posts = ledger.posts('/new').length;
    await agent.teach('add_steps', { step_id: amount.id, steps: [fill('Amount', 8)] });
    const again = await agent.create('add_steps', { step_id: save.id, steps: [submit('Save')] });
    expect(again.checks.at(-1)).toMatchObject({ ok: false, seen: expect.stringContaining('were sent before') });
    expect((await agent.teach('publish')).wbt).toMatchObject({ id, revision: 2 });
    expect(ledger.posts('/new')).toHaveLength(posts);
    expect(await agent.call('entry', { reference: 'T-3' })).toMatchObject({ data: { amount: 8 } });
  });
});

describe('a test submission is sent once', () => {
  test('when its call is resent, and when it is undone and added again', async () => {
    await reachTheForm('resent', 'R-1');
    await agent.teach('add_steps', { steps: [submit('Save')] });
    await agent.teach('add_steps', { steps: [submit('Save')] });
    expect((await draft()).pages[0].steps.filter((step) => step.do === 'submit')).toHaveLength(1);
    expect((await agent.teach('undo')).message).toContain('stays saved');
    expect((await agent.teach('add_steps', { steps: [submit('Save')] })).checks[0].seen).toContain('Not sent again');
    expect(ledger.attempts('R-1')).toBe(1);
  });

  test('when the expected words were wrong, and are corrected', async () => {
    await reachTheForm('misworded', 'R-2');
    const doubted = await agent.create('add_steps', { steps: [submit('Save', { expect: { text: 'Order placed' } })] });
    expect(doubted.checks[0]).toMatchObject({ ok: false, seen: expect.stringContaining('The entry was saved.') });
    await agent.teach('add_steps', { steps: [submit('Save', { expect: { text: 'was saved' } })] });
    expect(ledger.attempts('R-2')).toBe(1);
  });

  test('when a later step of the same call fails', async () => {
    await reachTheForm('overeager', 'R-3');
    const failed = await agent.create('add_steps', { steps: [submit('Save'), click('Nothing')] });
    expect(failed).toMatchObject({ ok: false, message: expect.stringContaining('were added, because it saved') });
    expect((await draft()).pages[0].steps.at(-1)).toMatchObject({ do: 'submit', test: 'passed' });
  });

  test('when the server is killed while it is out', async () => {
    await reachTheForm('interrupted', 'R-4');
    ledger.faults.set('R-4', FAULTS.saved_no_reply);
    const call = agent.create('add_steps', { steps: [submit('Save')] });
    await eventually(() => ledger.saved('R-4'));
    await wbt.crash();
    await call;
    const again = await agent.create('add_steps', { steps: [submit('Save')] });
    expect(again).toMatchObject({ ok: false, next: expect.stringContaining('will not be sent again') });
    await wbt.json('settle', /run_\w+/.exec(again.next)[0], '--written', 'yes');
    await agent.teach('add_steps', { steps: [submit('Save')] });
    expect(ledger.attempts('R-4')).toBe(1);
  });
});

test('with its test skipped, a WBT is marked so and stays supervised until a run succeeds', async () => {
  await reachTheForm('careful', 'S-1');
  await agent.teach('add_steps', { steps: [submit('Save')], skip_submit: true });
  await agent.teach('publish');
  expect(ledger.attempts('S-1')).toBe(0);
  expect(await agent.call('wbt_get', { wbt: 'careful' })).toMatchObject({
    untested: true,
    wbt_automation_mode: 'supervised',
  });

  const waiting = await agent.call('careful', { reference: 'S-2' });
  await wbt.approve(waiting.request);
  expect((await agent.finished(waiting)).status).toBe('succeeded');
  expect(await agent.call('careful', { reference: 'S-3' })).toMatchObject({ status: 'succeeded' });
});

test('a field that is added to a published form goes before its submit', async () => {
  const form = site.serve(
    '<form method="post"><label>A <input name="a"></label><label>B <input name="b"></label><button>Save</button></form>',
  );
  await agent.teach('start', chore('grown', { url: form.url }));
  await agent.teach('add_steps', { steps: [fill('A', 'one'), submit('Save')] });
  await agent.teach('publish');
  await agent.teach('edit', { wbt: 'grown' });
  expect((await agent.teach('add_steps', { steps: [fill('B', 'two')] })).message).toMatch(/before s3/);
  await agent.teach('publish');
  await agent.call('grown', { idempotency_key: 'new' });
  expect(form.sent()).toEqual([
    { a: 'one', b: '' },
    { a: 'one', b: 'two' },
  ]);
});

test('with a dialog open, look proposes its form and not the page behind it', async () => {
  const dialog =
    '<div role="dialog" style="background:white;width:50%;margin:auto"><form><label>Name <input></label></form><button>Create</button></div>';
  const { url } = site.serve(
    `<form><label>Town <input></label><label>Street <input></label><button>Go</button></form><div style="position:fixed;inset:0">${dialog}</div>`,
  );
  await agent.teach('start', chore('modal', { url }));
  expect((await agent.teach('look')).proposal.steps).toEqual([fill('Name', '{{name}}'), submit('Create')]);
});

test('getting data: pages loop, each value is shown, and a step that no longer passes blocks publishing', async () => {
  const second = site.serve('<dl><dt>Town</dt><dd>Oslo</dd></dl>');
  const first = site.serve(`<p>Total: 12</p><a href="${second.path}">More</a>`);
  await agent.teach('start', chore('facts', { wbt_type: 'getting_data', url: first.url }));
  const { proposal } = await agent.teach('look');
  expect((await agent.teach('add_steps', proposal)).checks).toMatchObject([{ ok: true, seen: 'total is "12".' }]);
  expect((await agent.create('add_steps', { steps: [submit('More')] })).message).toContain('has no writes');
  await agent.teach('add_page', { name: 'More' });
  const { checks } = await agent.teach('add_steps', { steps: [click('More'), collect('town', 'Town')] });

  await agent.teach('add_steps', { step_id: checks[0].step_id, steps: [navigate(first.url)] });
  expect(await agent.create('publish')).toMatchObject({ ok: false, next: expect.stringContaining(checks[1].step_id) });
  await agent.teach('undo');
  expect(await agent.create('publish')).toMatchObject({ ok: true });
  expect((await agent.call('facts')).data).toEqual({ total: '12', town: 'Oslo' });
});
