import type { AccountSession } from '../accounts/account-session.js';
import { carriesToken } from '../decide/operation.js';
import { showsValues } from '../decide/page-signs.js';
import { decoded, holdsText } from '../decide/request-parts.js';
import { isWorded } from '../decide/same-value.js';
import { asLiteral } from '../definition/template.js';
import { runStep } from '../engine/run-step.js';
import { added, takeSnapshot } from '../engine/snapshots.js';
import type { Write } from '../engine/write.js';

/** The read-back of a WBT with no `verify` steps: the page that a doubtful write was sent from, loaded anew. */

/** Whether that page could show the record now, and did not before. */
export function canReadPageBack({ origin, evidence, verdict }: Write): boolean {
  if (!origin || !evidence || evidence.objection || verdict?.written !== 'maybe' || carriesToken(origin.url))
    return false;
  const telling = evidence.values.filter(isWorded);
  // A form that is a page of its own lists nothing.
  const staysThere = !evidence.isNewDocument || evidence.url === origin.url || verdict.readings?.transport === 'lost';
  const isEchoed = telling.some((value) => holdsText(decoded(origin.url), value));
  return staysThere && !isEchoed && telling.length > 0 && !evidence.requests.some(({ wasResent }) => wasResent);
}

export async function pageShowsRecord(accountSession: AccountSession, { origin, evidence }: Write): Promise<boolean> {
  // The owner's own Chrome keeps its storage, from which a page can draw what the server never got.
  if (!origin || !evidence || accountSession.session.isOwn) return false;
  const execution = accountSession.execution({});
  await accountSession.signedIn(() => runStep(execution, { do: 'navigate', id: 'back', url: asLiteral(origin.url) }));
  const now = await takeSnapshot(execution);
  if (!now || now.furtherSubmits.length > 0) return false;
  // Only a value that the page had nowhere before tells this record from an older one.
  const values = evidence.values.filter((value) => !origin.lines.some((line) => holdsText(line, value)));
  const isMainValueNew = evidence.values.find(isWorded) === values.find(isWorded);
  const newMessages = now.notices.filter(({ tone }) => tone !== 'plain').map(({ text, tone }) => ({ text, tone }));
  const newLines = added(origin.lines, now.lines, String);
  return isMainValueNew && showsValues({ ...evidence, values, newLines, newProse: now.prose, newMessages });
}
