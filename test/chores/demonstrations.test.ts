import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { useWbt } from '../support/fixtures.js';
import { demonstrated, reachableBrowser } from '../support/person.js';

const browser = await reachableBrowser();
const wbt = useWbt({ settings: { step_seconds: 10 }, env: { WBT_BROWSER: browser.path } });

async function taught(args, show) {
  const agent = await wbt.agent();
  const reply = await demonstrated(agent, browser, args, show);
  expect(reply.ok, JSON.stringify(reply)).toBe(true);
  return (await agent.teach('publish')).wbt.name;
}

describe('gitea', () => {
  const launch = launcher('gitea');
  let site;
  beforeAll(async () => {
    site = launch('up');
    await wbt.addAccount('gitea', { ...site, url: `${site.url}user/login` });
  });
  afterAll(() => launch('down'));

  test('an issue is opened with a label', async () => {
    const name = await taught({ url: `${site.url}alice/handbook`, account: 'gitea' }, async (person) => {
      const { page } = person;
      await person.send('a:has-text("Pull Requests"):not(#navbar *)');
      await page.goBack();
      await person.send('a[href$="/handbook/issues"]');
      await person.follow('New Issue');
      await person.type('#issue_title', 'Printer jamz');
      await person.type('textarea[name=content]', 'On the second floor.');
      await person.click(page.getByText('Labels', { exact: true }));
      const label = (text) => page.locator('.menu:visible a.item').filter({ hasText: text });
      for (const text of ['question', 'question', 'bug']) await person.click(label(text));
      await person.type('#issue_title', 'Printer jams');
      await person.send(page.getByRole('button', { name: 'Create Issue' }));
    });
    const run = await wbt.run(name, { title: 'Lamp out', leave_a_comment: 'In the hall.', labels: 'question' });
    expect(run, run.message).toMatchObject({ status: 'succeeded' });
    expect(launch('state').new_issues).toMatchObject([
      { title: 'Printer jams', body: 'On the second floor.', labels: 'bug' },
      { title: 'Lamp out', body: 'In the hall.', labels: 'question' },
    ]);
  });
});

describe('mediawiki', () => {
  const launch = launcher('mediawiki');
  afterAll(() => launch('down'));

  test('its short pages are listed, after a sign-in on the way', async () => {
    const { url, username, password } = launch('up');
    const name = await taught({ url }, async (person) => {
      await person.follow('Log in');
      await person.type('#wpName1', username);
      await person.type('#wpPassword1', password);
      await person.send('Enter');
      await person.follow('Special pages');
      await person.follow('Long pages');
      await person.page.goBack();
      await person.click('h1');
      await person.follow('Short pages');
      await person.mark('Collect this', person.page.locator('ol.special li').nth(2));
    });
    const { status, message, complete, data } = await wbt.run(name);
    expect([name, status, complete, new Set(data?.items).size], message).toEqual([
      'list_short_pages',
      'succeeded',
      true,
      122,
    ]);
  });
});

describe('mlflow', () => {
  const launch = launcher('mlflow');
  afterAll(() => launch('down'));

  test('a model is created in a dialog and then tagged, in two writes', async () => {
    const name = await taught({ url: `${launch('up', '3.1').url}#/models` }, async (person) => {
      const { page } = person;
      await person.click(page.getByRole('dialog').getByRole('button', { name: 'Close' }));
      await person.click(page.getByRole('button', { name: 'Create Model' }));
      await person.type(page.getByRole('dialog').getByRole('textbox'), 'churn-2031');
      await person.click(page.getByRole('button', { name: 'Create', exact: true }));
      await page.waitForURL(/churn-2031/);
      await person.click(page.getByText('Tags', { exact: true }));
      await person.type(page.getByPlaceholder('Name'), 'owner');
      await person.type(page.getByPlaceholder('Value'), 'alice');
      await person.click(page.getByRole('button', { name: 'Add', exact: true }));
      await page.getByRole('cell', { name: 'alice' }).waitFor();
    });
    const run = await wbt.run(name, { model_name: 'churn-2032', tag_name: 'team', tag_value: 'red' });
    expect([name, run.status], run.message).toEqual(['create_model', 'succeeded']);
    expect(launch('state').model_tags).toMatchObject([
      { model: 'churn-2031', key: 'owner' },
      { model: 'churn-2032', key: 'team', value: 'red' },
    ]);
  });
});
