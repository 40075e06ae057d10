import { fold } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { unlessGone } from '../browser/cdp.js';
import type { Query } from '../injected/query.js';
import { obstacleTo } from './clicking.js';
import { survey } from './frames.js';
import type { Handle, PageContext } from './page-context.js';
import { waitFor } from './waiting.js';

async function tooltipOf(context: PageContext, icon: Handle): Promise<string> {
  await icon.frame.call('noteBubbles');
  if (await obstacleTo(context, icon)) return '';
  return waitFor(context, () => icon.frame.call('readTooltip', icon.ref), Boolean, WAITS.tooltip);
}

/** Rests the pointer on one icon after another, as a person would, until one says the words. It can then be found by them. */
export async function readTooltips(context: PageContext, query: Query, most?: number): Promise<void> {
  for (const { frame, answer } of await survey(context, (other) => other.call('iconsFor', query))) {
    for (const ref of answer.slice(0, most)) {
      const words = await unlessGone(tooltipOf(context, { frame, ref }));
      if (fold(words ?? '') === fold(query.find ?? '')) return;
    }
  }
}
