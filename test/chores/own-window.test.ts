import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { click, definitionOf, fill, navigate, submit } from '../support/fixtures.js';
import { useOwnersDesktop, WAYS } from '../support/owners-desktop.js';
import { eventually } from '../support/wbt.js';

const django = launcher('django');
const NAMES = Array.from({ length: 20 }, (_unused, index) => `Shop ${index + 1}`);

describe.each(WAYS)('while the owner types in a window, by the %s', async (way) => {
  const { wbt, chrome, screen } = await useOwnersDesktop(way, { step_seconds: 10 });
  let site;
  beforeAll(() => {
    site = django('up');
  });
  afterAll(() => django('down'));

  test('a customer is added in a pop-up and then their order, 20 times of 20', async () => {
    const tab = await chrome.openTab(site.url);
    await tab.run(
      `id_username.value = '${site.username}'; id_password.value = '${site.password}'; document.forms[0].submit()`,
    );
    await eventually(() => tab.run('!!document.querySelector("#user-tools")'));
    await wbt.json('account', 'add', 'office', '--url', site.url, '--browser', 'own');
    const steps = [
      navigate(`${site.url}office/order/add/`),
      click('Add another customer'),
      fill('Name', '{{name}}'),
      fill('Email', 'shop@example.test'),
      submit('Save'),
      fill('Reference', '{{name}}'),
      fill('Due date', '2031-03-15'),
      fill('Quantity', '3'),
      submit('Save'),
    ];
    await wbt.import(
      definitionOf('first_order', steps, { account: 'office', inputs: [{ name: 'name', type: 'text' }] }),
    );

    await tab.run('document.body.innerHTML = "<textarea id=letter></textarea>"');
    await tab.send('Page.bringToFront');
    await eventually(() => tab.run('letter.focus(), document.hasFocus()'));
    const stop = screen.keepTyping();
    const results = [];
    for (const name of NAMES) results.push(await wbt.run('first_order', { name }));
    const typed = await stop();

    expect(results.filter(({ status }) => status !== 'succeeded')).toEqual([]);
    const { new_customers, new_orders } = django('state');
    expect(new_customers).toMatchObject(NAMES.map((name) => ({ name, email: 'shop@example.test' })));
    expect(new_orders).toMatchObject(NAMES.map((name) => ({ reference: name, customer: name, quantity: 3 })));
    await expect.poll(() => tab.run('letter.value'), { timeout: 10_000 }).toBe(typed);
  }, 900_000);
});
