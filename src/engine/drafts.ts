import { unlessGone } from '../browser/cdp.js';
import type { Frame } from '../browser/frame.js';
import { type Execution, textsOf } from './execution.js';
import { DraftSetAside } from './failure.js';
import type { Handle } from './page-context.js';

async function setAsideIn(execution: Execution, frame: Frame, at?: Handle): Promise<void> {
  const { session, filled, values } = execution;
  const own = filled.flatMap(({ held }) => (held?.frame === frame ? held.ref : []));
  const given = textsOf(values).map(([, text]) => text);
  const found = (await unlessGone(frame.call('restoredDrafts', at?.ref, own, given))) ?? [];
  const keyOf = ({ name }: { name: string }): string => `${frame.origin} ${name}`;
  // One that comes back although it was set aside is the site's own doing.
  const drafts = found.filter((draft) => !session.draftsAside.has(keyOf(draft)));
  if (drafts.length === 0) return;
  for (const draft of drafts) session.draftsAside.add(keyOf(draft));
  await session.setAside(frame.origin, drafts);
  throw new DraftSetAside();
}

/** Before the first field of a page is filled, which would spoil a draft, and with no `field`, before a write. */
export async function requireNoDraft(execution: Execution, field?: Handle): Promise<void> {
  const { session, host, filled, options } = execution;
  if (!host.setsDraftsAside || options.gate === 'reading' || options.gate === undefined) return;
  if (field && filled.at(-1)?.held?.frame === field.frame && execution.notes.lastDone === 'fill') return;
  const frame = field?.frame ?? filled.findLast(({ held }) => held)?.held?.frame ?? session.tab.main;
  await setAsideIn(execution, frame, field);
}
