import { waitUntilIdle } from '../../browser/idle.js';
import type { Tab } from '../../browser/tab.js';
import type { Reading } from '../../decide/same-value.js';
import { clickOn } from '../clicking.js';
import { StepFailure } from '../failure.js';
import type { Handle, PageContext } from '../page-context.js';

/** The text at once, key by key as a mask needs it, or a line at a time with this key between them. */
export type Way = 'at once' | 'keys' | 'Shift+Enter' | 'Enter';

const ATTEMPTS = 3;

async function typeLines(context: PageContext, box: Handle, content: string, key: string): Promise<void> {
  for (const [index, line] of content.split(/\r\n?|\n/).entries()) {
    if (index > 0) await pressEnter(context, box, key);
    await context.session.tab.insertWithKey(line);
  }
}

/** In an empty box, Delete can take a chip away. */
async function typeInOneGo(tab: Tab, content: string, way: Way, isEmpty: boolean): Promise<void> {
  if (!isEmpty && (way === 'keys' || content === '')) await tab.press('Delete');
  return way === 'keys' ? tab.typeKeys(content) : tab.insertWithKey(content);
}

/** Types in place of what a box holds. If the page takes the focus away meanwhile, it is done again. Gives what a field then holds. */
export async function replaceText(
  context: PageContext,
  box: Handle,
  name: string,
  content: string,
  way: Way = 'at once',
): Promise<Reading | undefined> {
  const { frame, ref } = box;
  const { session } = context;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    const begun = await frame.call('beginTyping', ref);
    if (!begun) {
      await clickOn(context, { frame, ref: await frame.call('holdFace', ref) }, name);
      await waitUntilIdle(session, 'glance');
      await frame.call('hasOpenedBox', ref);
      continue;
    }
    try {
      if (begun.isUnseen) await session.tab.press('ControlOrMeta+a');
      await (way.endsWith('Enter')
        ? typeLines(context, box, content, way)
        : typeInOneGo(session.tab, content, way, begun.isEmpty));
    } catch (error) {
      await frame.call('endTyping');
      throw error;
    }
    const { isWhole, value } = await frame.call('finishTyping', ref);
    if (isWhole) return value;
    await waitUntilIdle(session);
  }
  throw new StepFailure('broken', `${name} does not take the focus, or does not keep it.`);
}

/** Presses Enter for the widget that has the focus, with all sending held back. True if the page then tried to send. */
export async function pressEnter({ session, watch }: PageContext, { frame }: Handle, key = 'Enter'): Promise<boolean> {
  await frame.call('holdForms', true);
  const [pressed] = await Promise.allSettled([
    watch.byItself('choosing', async () => {
      await session.tab.press(key);
      await waitUntilIdle(session);
    }),
  ]);
  const triedForm = await frame.call('holdForms', false);
  if (pressed.status === 'rejected') throw pressed.reason;
  return triedForm || pressed.value.length > 0;
}
