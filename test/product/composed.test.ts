import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { pair, startBotApi } from '../support/bot-api.js';
import { inspectScreen, useOwnersBrowser } from '../support/console.js';
import { collect, definitionOf, fill, navigate, submit, useSite, useWbt } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { calls, says, startModel } from '../support/scripted-model.js';
import { eventually } from '../support/wbt.js';

const api = await useSite(startBotApi());
const model = await useSite(startModel());
const site = await useSite(startHelpdesk());
const mailbox = await useSite(startHelpdesk());
const wbt = useWbt({ env: { WBT_TELEGRAM_API: api.url }, settings: { step_seconds: 3 } });
const owner = await useOwnersBrowser(wbt);
const agent = await wbt.agent();

const text = (name) => ({ name, type: 'text' });
const use = (name, input, as) => ({ do: 'use', wbt: name, input, name: as });
const writing = (name, steps, rest) => definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest });
const ticketing = (name, input = 'subject', rest = {}) =>
  writing(
    name,
    [navigate(`${site.origin}/new`), fill('Subject', `{{${input}}}`), submit('Save'), collect('number', 'css=#number')],
    { inputs: [text(input)], ...rest },
  );
const listing = (name) =>
  definitionOf(name, [
    navigate(`${mailbox.origin}/tickets`),
    collect('mails', 'Open tickets', { as: 'table', columns: ['Subject'] }),
  ]);
const filing = (name, list, ticket) =>
  writing(name, [
    use(list, {}, 'inbox'),
    { do: 'each', of: '{{inbox.mails}}', steps: [use(ticket, { subject: '{{item.Subject}}' }, 'made')] },
  ]);
const shown = (name) => wbt.operate('wbt_get', { wbt: name });

beforeAll(async () => {
  for (const one of [listing('mails'), ticketing('new_ticket'), filing('file_mails', 'mails', 'new_ticket')])
    await wbt.import(one);
});

describe('a tool made of others', () => {
  test('is refused by import and by revert while it does not fit them', async () => {
    await expect(wbt.import(filing('lost', 'mails', 'no_ticket'))).rejects.toThrow(
      'pages[0].steps[1]: steps[0]: There is no WBT "no_ticket".',
    );
    await wbt.import(listing('spare'));
    await wbt.import(definitionOf('round', [use('spare', {}, 'all')]));
    await expect(wbt.import(definitionOf('spare', [use('round', {}, 'all')]))).rejects.toThrow('circle');
    await wbt.import(listing('round'));
    await wbt.operate('remove', { wbt: 'spare' });
    await expect(wbt.operate('revert', { wbt: 'round', revision: 1 })).rejects.toThrow('There is no WBT "spare".');
  });

  test('shows a client the data, sites and mode of its parts, and their changes', async () => {
    const { cursor } = await agent.call('wbt_list');
    await wbt.operate('mode', { wbt: 'new_ticket', wbt_automation_mode: 'supervised' });
    const { wbts } = await agent.call('wbt_list', { changed_since: cursor });
    expect(wbts.map((one) => `${one.name} ${one.wbt_automation_mode}`)).toEqual([
      'new_ticket supervised',
      'file_mails supervised',
    ]);
    expect((await shown('file_mails')).origins).toEqual([mailbox.origin, site.origin]);
    const tool = (await agent.client.listTools()).tools.find(({ name }) => name === 'file_mails');
    const row = tool.outputSchema.properties.data.properties.inbox.properties.mails.items;
    expect(Object.keys(row.properties.made.properties)).toEqual(['number']);
    expect(tool.description).toContain("Each run waits for the owner's approval.");
    const { request } = await agent.call('wbt_manage', { action: 'schedule', wbt: 'file_mails', cron: '0 9 1 1 *' });
    expect(request.message).toContain(`new_ticket on ${site.origin}`);
    await wbt.approve(request);
    expect((await wbt.operate('schedule_list')).schedules).toMatchObject([{ needs_approval: true }]);

    await wbt.operate('mode', { wbt: 'new_ticket', wbt_automation_mode: 'autonomous' });
    mailbox.reset('Typed');
    expect((await agent.call('file_mails')).data.inbox.mails).toEqual([{ Subject: 'Typed', made: { number: '101' } }]);
  });

  test('warns when a part is changed or removed, and then begins no other part', async () => {
    site.reset();
    await wbt.import(ticketing('second'));
    await wbt.import(writing('both', [use('new_ticket', { subject: 'One' }), use('second', { subject: 'Two' })]));
    expect((await wbt.import(ticketing('second', 'title'))).warnings).toEqual([
      expect.stringContaining('both uses second, and cannot run until it is edited to fit'),
    ]);
    expect((await shown('both')).health.status).toBe('needs_repair');
    expect([(await wbt.run('both')).status, site.subjects()]).toEqual(['broken', []]);
    await wbt.operate('revert', { wbt: 'second', revision: 1 });
    expect((await shown('both')).health.status).toBe('not_run');

    const warning = 'second is used by both, which cannot run without it.';
    const { request } = await agent.call('wbt_manage', { action: 'remove', wbt: 'second' });
    expect(request.message).toContain(warning);
    const screen = await owner.open(request.id);
    await screen.getByText(warning).waitFor();
    await inspectScreen(screen, 'part-removal');
    expect((await wbt.cli(['remove', 'second'])).stdout).toContain(warning);
  });

  test("needs the owner's yes before an agent changes a part, or takes a part's name", async () => {
    await agent.teach('edit', { wbt: 'mails' });
    await agent.teach('set', { name: 'second' });
    const { request } = await agent.create('publish');
    expect(request.message).toContain('as they use it: both.');
    expect(request.message).toContain('mails is used by file_mails, which cannot run until edited to use second.');
    await agent.create('discard');
  });

  test('is exported with its parts, and an old copy of one does not undo its change', async () => {
    await wbt.import(listing('own_list'));
    await wbt.import(filing('travels', 'own_list', 'new_ticket'));
    const file = join(wbt.home, '..', 'travels.json');
    writeFileSync(file, (await wbt.cli(['export', 'travels'])).stdout);
    for (const name of ['travels', 'own_list']) await wbt.operate('remove', { wbt: name });
    await wbt.import(ticketing('new_ticket', 'subject', { description: 'Repaired.' }));

    const screen = await owner.open();
    await screen.getByRole('link', { name: 'Tools' }).click();
    await screen.getByRole('link', { name: 'Import' }).click();
    await screen.getByLabel('The tool’s file').setInputFiles(file);
    await screen.getByText('With it comes own_list').waitFor();
    await screen.getByText('Your later one stays in use.').waitFor();
    await inspectScreen(screen, 'import-with-parts');
    await screen.getByRole('button', { name: 'Import travels' }).click();
    await screen.getByRole('heading', { name: 'travels', level: 1 }).waitFor();
    expect((await shown('travels')).uses.map(({ name }) => name)).toEqual(['own_list', 'new_ticket']);
    expect((await shown('new_ticket')).description).toBe('Repaired.');
  });
});

describe('the assistant saves what it composed', () => {
  const reading = [calls('mails', {}), says('There they are.')];

  beforeAll(async () => {
    await wbt.configure('model_url', model.url);
    await wbt.configure('model', 'scripted');
  });

  test('when told to in Telegram, after a yes; the tool then needs no model', async () => {
    site.reset();
    mailbox.reset('Invoice 1', 'Invoice 2');
    const phone = await pair(wbt, api);
    model.play(
      calls('mails', {}),
      ...['Invoice 1', 'Invoice 2'].map((subject) => calls('new_ticket', { subject: `Pay ${subject}` })),
      calls('new_ticket', { subject: 'Week 7' }),
      says('Done.'),
      calls('wbt_save_as_tool', { name: 'pay_all', description: 'A ticket for each mail.' }),
      says('It is kept.'),
    );
    phone.say('A ticket for each mail, and one called Week 7');
    phone.say('Save this as a tool', await phone.next(/save this as a tool/));
    await phone.choose(/save what it did as the tool pay_all.*It takes subject/s, 'Approve');
    await phone.next(/pay_all is now a tool.*It is kept/s);

    site.reset();
    mailbox.reset('Invoice 3');
    expect((await agent.call('pay_all', { subject: 'Week 8' })).status).toBe('succeeded');
    expect(site.subjects()).toEqual(['Pay Invoice 3', 'Week 8']);
  });

  test('from the command line, where a no makes none', async () => {
    model.play(...reading);
    const { problem_id } = await wbt.json('ask', 'Show my mails');
    const { code, stdout } = await wbt.cli(['ask', '--problem', problem_id, '--save', 'refused', '--json']);
    await wbt.operate('wbt_answer', { request_id: JSON.parse(stdout).request.id, decision: 'reject' });
    expect(code).toBe(3);
    await expect(shown('refused')).rejects.toThrow('There is no WBT');
    await expect(wbt.operate('ask_save', { problem_id, name: 'mails' })).rejects.toThrow('exists');
  });

  test('from the console', async () => {
    model.play(...reading);
    const screen = await owner.open();
    await screen.getByLabel('What do you need?').fill('Show my mails');
    await screen.getByRole('button', { name: 'Ask' }).click();
    await screen.getByRole('button', { name: 'Save as a tool' }).click();
    await screen.getByLabel('The tool’s name').fill('My mails');
    await inspectScreen(screen, 'ask-saving');
    await screen.getByRole('button', { name: 'See what it would do' }).click();
    await screen.getByText('save what it did as the tool my_mails').waitFor();
    await inspectScreen(screen, 'ask-saving-review');
    await screen.getByRole('button', { name: 'Approve', exact: true }).click();
    expect((await eventually(() => shown('my_mails').catch(() => undefined))).wbt_type).toBe('getting_data');
    expect(owner.faults).toEqual([]);
  });
});
