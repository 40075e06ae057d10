import { caseless, holdsPhrase } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { Gone } from '../browser/cdp.js';
import { nextChange, waitUntilIdle } from '../browser/idle.js';
import type { Evidence } from '../decide/evidence.js';
import type { Knowledge } from '../decide/page-reading.js';
import { judge, type Verdict } from '../decide/verdict.js';
import type { Step } from '../definition/steps.js';
import { longForm } from '../definition/target.js';
import { render } from '../definition/template.js';
import type { Snapshot } from '../injected/snapshot.js';
import { pageShows } from './conditions.js';
import type { Execution } from './execution.js';
import { gatherEvidence } from './gather-evidence.js';
import { takeSnapshot } from './snapshots.js';

/** Whether the page has what the next step needs. A name that every page has, as in a menu, shows nothing. */
async function leadsOn(execution: Execution, before: Snapshot): Promise<boolean> {
  const { nextStep: next } = execution.notes;
  const target = next && 'target' in next ? next.target : undefined;
  const text = next?.do === 'wait' ? next.text : undefined;
  const { find = text, row } = target === undefined ? {} : longForm(target);
  const name = caseless(render(find ?? row ?? '', execution.values));
  if (!next || name === '' || name.startsWith('css=')) return false;
  const isOfForm = next.do === 'fill' || next.do === 'submit';
  if (!isOfForm && row === undefined && before.lines.some((line) => holdsPhrase(caseless(line), name))) return false;
  return pageShows(execution, target, text ?? '');
}

/** Looks at a write's requests and its page until the verdict can no longer change, or the time for that is up. */
export async function watchOutcome(
  execution: Execution,
  step: Step,
  before: Snapshot,
  knowledge: Knowledge,
): Promise<{ verdict: Verdict; evidence: Evidence }> {
  const { session } = execution;
  const { replyMs } = session.rules;
  let limit = session.deadline(replyMs);
  let idleSince = performance.now();
  let evidence: Evidence | undefined;
  let isOut = false;
  for (;;) {
    let verdict: Verdict;
    try {
      await waitUntilIdle(session);
      evidence = gatherEvidence(execution, step, { before, after: await takeSnapshot(execution) }, evidence);
      verdict = judge(evidence, knowledge);
      const mayLeadOn = ['moved', 'reviews', 'other'].includes(verdict.readings?.page.state ?? '');
      if (mayLeadOn && !evidence.isUnreadable && (await leadsOn(execution, before))) {
        evidence.leadsOn = true;
        verdict = judge(evidence, knowledge);
      }
    } catch (error) {
      if (error instanceof Gone && !limit.expired) continue;
      throw error;
    }
    const hasGone = !['none', 'faint'].includes(verdict.readings?.transport ?? '');
    // A write that waited out its time to undo still gets the whole time for its answer.
    if (hasGone && !isOut && performance.now() - idleSince > WAITS.lateFailure) limit = session.deadline(replyMs);
    isOut ||= hasGone;
    if (verdict.open === 'until_answered') idleSince = performance.now();
    const patienceMs = verdict.open === 'briefly' ? WAITS.lateFailure : execution.patienceMs;
    if (!verdict.open || performance.now() - idleSince > patienceMs || limit.expired) return { verdict, evidence };
    await nextChange(session);
  }
}
