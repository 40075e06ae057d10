import { expect, test } from 'vitest';
import { collect, definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { page, startSite } from '../support/site.js';

const wbt = useSharedWbt({ settings: { step_seconds: 1 } });
const site = await useSite(startSite());
const read = (body, ...steps) => wbt.tryOut(definitionOf('read', [navigate(site.serve(body).url), ...steps]));

test('a pattern cuts a value out of the page, a labelled text or a link', async () => {
  const { data } = await read(
    '<p>Issue <a href="/issues/131">#131</a> created.</p><p>Total: 1,250.50 EUR, of which VAT 19%</p>',
    collect('issue', undefined, { pattern: 'Issue #(\\d{1,9}) created', as: 'number' }),
    collect('total', 'Total', { pattern: '([\\d,.]+) EUR', as: 'number' }),
    collect('id', '#131', { pattern: '/issues/(\\d+)', as: 'link' }),
  );
  expect(data).toEqual({ issue: 131, total: 1250.5, id: '131' });
});

test('no match, or two that differ, stop the run, and a pattern that cannot work is refused', async () => {
  const issue = (pattern) => collect('issue', undefined, { pattern });
  expect((await read('<p>Nothing</p>', issue('#(\\d+)'))).status).toBe('broken');
  expect(await read('<p>#1 and #2</p>', issue('#(\\d+)'))).toMatchObject({
    status: 'ambiguous',
    candidates: ['1', '2'],
  });
  await expect(read('', issue('(?<=#)\\d+'))).rejects.toThrow('RE2');
  await expect(read('', issue(undefined))).rejects.toThrow('"target"');
});

test('markdown has all that is seen of a page, or of what stands under a heading', async () => {
  const long = 'word '.repeat(3000).trim();
  const { data } = await read(
    `<h1>Terms</h1><p hidden>Unseen</p><input type="password" value="not-shown"><h2>Prices</h2>As of <b>May</b>:
    <table><tr><th>Item<th>Price<tr><td><a href="/tea">Tea</a><td>3</table><h2>Notes</h2><ul><li>${long}</ul>
    <div id="host"></div><script>host.attachShadow({ mode: 'open' }).innerHTML = '<p>Inside</p>'</script>`,
    collect('all', undefined, { as: 'markdown' }),
    collect('prices', 'Prices', { as: 'markdown' }),
  );
  const lines = (text) =>
    text
      .split('\n')
      .map((line) => line.replace(/ +/g, ' ').replace(/-{2,}/g, '--').trim())
      .filter(Boolean);
  const prices = [
    '## Prices',
    'As of **May**:',
    '| Item | Price |',
    '| -- | -- |',
    `| [Tea](${site.origin}/tea) | 3 |`,
  ];
  expect(lines(data.prices)).toEqual(prices);
  expect(lines(data.all)).toEqual(['# Terms', ...prices, '## Notes', `- ${long}`, 'Inside']);
});

test('options that teaching read are hints, and those that the owner set are binding', async () => {
  const names = ['Ann', 'Bob'];
  const form = () =>
    page(
      `<form method="post"><label>Assignee <select name="who">${names.map((name) => `<option>${name}`).join('')}</select></label><button>Save</button></form>`,
    );
  const { url, sent } = site.serve(form);
  const agent = await wbt.agent();
  await agent.teach('start', {
    name: 'assign',
    description: 'Assign it.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'autonomous',
    url,
  });
  const [taught] = (await agent.teach('look')).proposal.inputs;
  await agent.teach('discard');
  const assign = (input, assignee) =>
    wbt.tryOut(
      definitionOf('assign', [navigate(url), fill('Assignee', '{{assignee}}'), submit('Save')], { inputs: [input] }),
      { assignee },
    );
  names.push('Cyd');
  expect((await assign(taught, 'Cyd')).status).toBe('succeeded');
  expect(await assign(taught, 'Dan')).toMatchObject({
    status: 'invalid_input',
    candidates: expect.arrayContaining(names),
  });
  expect((await assign({ ...taught, only_hints: undefined }, 'Cyd')).status).toBe('invalid_input');
  expect(sent()).toEqual([{ who: 'Cyd' }]);
});
