import { expect, test } from 'vitest';
import { definitionOf, fill, navigate, submit, useSharedWbt, useSite } from '../support/fixtures.js';
import { startHelpdesk } from '../support/helpdesk.js';
import { holds } from '../support/leaks.js';
import { page } from '../support/site.js';

const wbt = useSharedWbt();
const site = await useSite(startHelpdesk());
const text = (name, rest) => ({ name, type: 'text', ...rest });

test('a write has a receipt with no secret or token in it, and its picture goes to no agent', async () => {
  const [pin, token, guard] = ['Xk7-pin-4411', 'a1b2c3d4e5f6a7b8c9d0e1f2', 'zyxwvutsrq'];
  const form = site.serve(
    '<a href="/t/1">Help</a><form method="post"><label>Subject <input name="s"></label><label>Pin <input name="p"></label><button>Save</button></form>',
    ({ redirect }) => redirect(`/done?n=131&csrf=${guard}`, { 'set-cookie': `sess=${token}; HttpOnly` }),
  );
  site.routes['GET /done'] = page(
    `<p role="status">Ticket <a href="/t/131">#131</a> was created with ${pin} in ${token}.</p><a href="/t/130">#130</a>`,
  );
  const steps = [navigate(form.url), fill('Subject', '{{subject}}'), fill('Pin', '{{pin}}'), submit('Save')];
  await wbt.import(definitionOf('pinned', steps, { inputs: [text('subject'), text('pin', { secret: true })] }));
  const { client } = await wbt.agent();
  const { content, structuredContent: result } = await client.callTool({
    name: 'wbt_executor',
    arguments: { wbt: 'pinned', parameters: { subject: 'Leaking tap', pin } },
  });
  expect(form.sent()).toEqual([{ s: 'Leaking tap', p: pin }]);
  expect(result.receipt).toEqual({
    at: expect.stringMatching(/^\d{4}-.*Z$/),
    values: [
      { field: 'Subject', value: 'Leaking tap' },
      { field: 'Pin', value: '[secret]' },
    ],
    said: 'Ticket #131 was created with [secret] in [secret].',
    url: `${site.origin}/done?n=131&csrf=[secret]`,
    link: `${site.origin}/t/131`,
  });
  expect(content.map(({ type }) => type)).toEqual(['text']);
  expect(holds(JSON.stringify(await wbt.operate('receipt', { run_id: result.run_id })), [pin, token, guard])).toBe(
    false,
  );
});

test('each of several writes has its own, one in doubt has its values, and a refused one has none', async () => {
  const steps = [fill('Name', '{{name}}'), submit('Save'), fill('Quantity', '{{quantity}}'), submit('Save')];
  const inputs = [text('name'), text('quantity')];
  await wbt.import(definitionOf('ordering', [navigate(`${site.origin}/customer`), ...steps], { inputs }));
  site.desk.trouble = { 0: 'refuse', 7: 'lose' };
  const refused = await wbt.run('ordering', { name: 'Ann', quantity: '0' });
  expect([refused.receipt.said, refused.writes[1]]).toEqual([
    'The customer was saved.',
    { step_id: 's5', written: 'no' },
  ]);
  const lost = await wbt.run('ordering', { name: 'Bob', quantity: '7' });
  expect(lost.writes).toMatchObject([
    { written: 'yes', receipt: { values: [{ value: 'Bob' }], url: `${site.origin}/order?customer=2` } },
    { written: 'maybe', receipt: { values: [{ value: '7' }] } },
  ]);
  expect(lost.receipt).toEqual(lost.writes[1].receipt);
});

test('a part keeps its own receipt, and its run has that of the last row that was written', async () => {
  site.reset();
  site.desk.trouble.Oops = 'refuse';
  const steps = [navigate(`${site.origin}/new`), fill('Subject', '{{item.subject}}'), submit('Save')];
  const inputs = [{ name: 'entries', type: 'rows', inputs: [text('subject')] }];
  const many = definitionOf('many', [{ do: 'each', of: 'entries', steps }], { inputs, wbt_type: 'submitting_form' });
  const { writes, receipt } = await wbt.tryOut(many, {
    entries: ['One', 'Two', 'Oops'].map((subject) => ({ subject })),
  });
  expect(receipt.values).toEqual([{ field: 'Subject', value: 'Two' }]);
  const first = await wbt.operate('wbt_run_status', { run_id: writes[0].run_id });
  expect(first.receipt).toMatchObject({ values: [{ value: 'One' }], said: 'Saved successfully.' });
});
