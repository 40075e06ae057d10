import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';

const ATTEMPTS = 3;

async function typeOnce({ session: { tab } }: PageContext, content: string, byKeys: boolean): Promise<void> {
  if (byKeys || content === '') await tab.press('Delete');
  if (byKeys) return tab.typeKeys(content);
  return tab.insertWithKey(content);
}

/** Types in place of what a box holds. If the page takes the focus away meanwhile, it is done again. Gives what a field then holds. */
export async function replaceText(
  context: PageContext,
  box: Handle,
  name: string,
  content: string,
  byKeys = false,
): Promise<Reading | undefined> {
  const { frame, ref } = box;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    if (await frame.call('beginTyping', ref)) {
      await typeOnce(context, content, byKeys).catch(async (error) => {
        await frame.call('endTyping');
        throw error;
      });
      const { isWhole, value } = await frame.call('finishTyping', ref);
      if (isWhole) return value;
      await waitUntilIdle(context.session);
    } else await clickOn(context, box, name);
  }
  throw new StepFailure('broken', `${name} does not take the focus, or does not keep it.`);
}

/** Presses Enter for the widget that has the focus. If that does not take the key, the form is not sent. */
export async function pressEnter({ session, watch }: PageContext, { frame }: Handle): Promise<void> {
  await frame.call('holdForms', true);
  try {
    await watch.byItself('choosing', async () => {
      await session.tab.press('Enter');
      await waitUntilIdle(session);
    });
  } finally {
    await frame.call('holdForms', false);
  }
}
