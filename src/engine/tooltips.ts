import { fold } from '../base/text.js';
import { HORIZONS } from '../base/time-limits.js';
import { unlessGone } from '../browser/cdp.js';
import { waitOut } from '../browser/idle.js';
import type { Query } from '../injected/query.js';
import { obstacleTo } from './clicking.js';
import { survey } from './frames.js';
import type { Handle, PageContext } from './page-context.js';

async function tooltipOf(context: PageContext, icon: Handle): Promise<string> {
  const since = performance.now();
  await icon.frame.call('noteWhatIsShown', icon.ref);
  if (await obstacleTo(context, icon)) return '';
  await waitOut(context.session, { since, horizon: HORIZONS.tooltip });
  return icon.frame.call('readTooltip', icon.ref);
}

/** Rests the pointer on one icon after another, as a person would, until one says the words. It can then be found by them. */
export async function readTooltips(context: PageContext, query: Query): Promise<void> {
  for (const { frame, answer } of await survey(context, (other) => other.call('iconsFor', query))) {
    for (const ref of answer) {
      const words = await unlessGone(tooltipOf(context, { frame, ref }));
      if (fold(words ?? '') === fold(query.find ?? '')) return;
    }
  }
}
