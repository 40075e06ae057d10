import { describe, expect, test } from 'vitest';
import { collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1, parallel_runs: 1 } });
const site = await useSite(startSite());
const healthOf = async (name) => (await wbt.operate('wbt_get', { wbt: name })).health;

describe('a form that refuses three runs', () => {
  const form = (above = '', beside = '', centre = '') => `${above}<form method="post">
    <p><label>Amount <input name="amount" value="900"></label> ${beside}</p>
    <p><label>Cost centre <input name="centre"></label> ${centre}</p><button>Save</button></form>`;
  const error = (text) => `<span class="error" role="alert">${text}</span>`;

  test.each([
    ['for its value', form('', error('At most 500.')), 'not_run'],
    ['for its value, above the form', form(error('That is more than your limit.')), 'not_run'],
    ['for a field that it does not fill', form('', '', error('Wymagane.')), 'needs_repair'],
    ['for such a field, above the form', form(error('Cost centre cannot be blank')), 'needs_repair'],
  ])('%s', async (_name, refusal, status) => {
    const { url, sent } = site.serve(form(), ({ reply }) => reply(422, page(refusal)));
    const steps = [navigate(url), fill('Amount', '{{amount}}'), submit('Save')];
    await wbt.import(definitionOf('claim', steps, { inputs: [{ name: 'amount', type: 'number' }] }));
    for (let run = 0; run < 3; run += 1)
      expect((await wbt.run('claim', { amount: 900 })).status).toBe('validation_error');
    expect([sent().length, (await healthOf('claim')).status]).toEqual([3, status]);
  });
});

describe('a record whose text is empty', () => {
  const LAYOUTS = {
    nothing: (text) => text && `<p>Notes: ${text}</p>`,
    'a line under its label': (text) => `<p>Notes:</p><p>${text}</p><p>Owner:</p><p>Ada</p>`,
    'a term': (text) => `<dl><dt>Notes<dd>${text}<dt>Owner<dd>Ada</dl>`,
    'a line': (text) => `<p>Notes: ${text}</p><p>Owner: Ada</p><p>State: Open</p><p>Thank you.</p>`,
    'a bold label': (text) => `<p><b>Notes:</b> ${text}</p><p><b>Owner:</b> Ada</p>`,
    'a line of one paragraph': (text) => `<p><b>Notes:</b> ${text}<br><b>Owner:</b> Ada</p>`,
    'a box by its selector': (text) => `<p>Owner: Ada</p><div id="notes">${text}</div>`,
  };

  async function read(layout, texts, rest = {}) {
    const { url } = site.serve(({ query }) => page(`<h1>Ticket</h1>${LAYOUTS[layout](texts[query.get('id')])}`));
    const target = layout.includes('selector') ? 'css=#notes' : 'Notes';
    const steps = [navigate(`${url}?id={{id}}`), collect('notes', target, rest)];
    await wbt.import(definitionOf('ticket', steps, { inputs: [{ name: 'id', type: 'number' }] }));
    const results = [];
    for (const id of texts.keys()) results.push(await wbt.run('ticket', { id }));
    return results.map(({ data, message }) => (data ? data.notes : message));
  }

  test.each(Object.keys(LAYOUTS).slice(2))('is read as empty in %s', async (layout) => {
    expect(await read(layout, ['Call back', ''])).toEqual(['Call back', '']);
    expect((await healthOf('ticket')).status).toBe('ok');
  });

  test('needs no repair where the site leaves its label out too, until one that was read is so', async () => {
    const texts = ['Call back', ''];
    expect(await read('nothing', texts)).toEqual(['Call back', expect.stringContaining('no value labelled')]);
    expect((await healthOf('ticket')).status).toBe('ok');
    texts.push('Paid');
    const { stdout } = await wbt.cli(['run', 'ticket', '--each', wbt.file('ids.csv', 'id\n1\n2\n'), '--json']);
    expect(JSON.parse(stdout).map(({ status }) => status)).toEqual(['broken', 'succeeded']);
    texts[0] = '';
    await wbt.run('ticket', { id: 0 });
    expect((await healthOf('ticket')).status).toBe('needs_repair');
  });

  test('is not one whose text has a colon', async () => {
    const texts = ['Re: Hello'];
    expect(await read('a line under its label', texts)).toEqual(texts);
  });

  test('is null as a number, as an empty cell is', async () => {
    expect(await read('a term', ['12', ''], { as: 'number' })).toEqual([12, null]);
  });
});
