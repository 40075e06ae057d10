import { chromium } from 'playwright-core';
import { CONFIRMATION } from './chores.js';

/** What one would write by hand, each on a warm page of a browser of its own. */

async function warmPage({ signIn }, executablePath) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  if (signIn) {
    await page.goto(signIn.url);
    await page.getByLabel('Username').fill(signIn.username);
    await page.getByLabel('Password').fill(signIn.password);
    await page.getByRole('button', { name: 'Log in' }).click();
    await page.getByText('Log out').waitFor();
  }
  return { page, close: () => browser.close() };
}

export async function plainPlaywright(chore, executablePath) {
  const { page, close } = await warmPage(chore, executablePath);
  async function fill({ label, kind }, value) {
    const control = page.getByLabel(new RegExp(`^${label}:?$`));
    if (kind === 'checkbox') return control.check();
    if (kind === 'select') return control.selectOption({ label: value });
    if (kind !== 'search') return control.fill(String(value));
    await page.locator('.select2-selection').first().click();
    await page.locator('.select2-search__field').fill(value);
    return page
      .getByRole('treeitem', { name: value })
      .or(page.getByRole('option', { name: value }))
      .click();
  }
  return {
    close,
    async run(values) {
      await page.goto(chore.url);
      for (const field of chore.fields) await fill(field, values[field.name]);
      await page.getByRole('button', { name: 'Save', exact: true }).click();
      await page.getByText(CONFIRMATION).waitFor();
    },
  };
}

async function assignAll({ fields, values }) {
  for (const { name, kind } of fields) {
    const control = document.querySelector(`[name="${name}"]`);
    const value = values[name];
    if (kind === 'search') {
      const { appLabel, modelName, fieldName } = control.dataset;
      const query = new URLSearchParams({
        term: value,
        app_label: appLabel,
        model_name: modelName,
        field_name: fieldName,
      });
      const [{ id, text }] = (await (await fetch(`${control.getAttribute('data-ajax--url')}?${query}`)).json()).results;
      control.append(new Option(text, id, true, true));
    } else control[kind === 'checkbox' ? 'checked' : 'value'] = value;
    for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
  document.querySelector(`[name="${fields[0].name}"]`).form.requestSubmit();
}

/** One call with made-up events and no checks, which many real forms would not take. */
export async function floor(chore, executablePath) {
  const { page, close } = await warmPage(chore, executablePath);
  return {
    close,
    async run(values) {
      await page.goto(chore.url);
      await Promise.all([
        page.waitForEvent('domcontentloaded'),
        page.evaluate(assignAll, { fields: chore.fields, values }),
      ]);
    },
  };
}
