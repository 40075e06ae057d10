import { originOf } from '../base/origin.js';
import { Redactor } from '../base/redactor.js';
import { Secret } from '../base/secret.js';
import { quote } from '../base/text.js';
import { WAITS } from '../base/time-limits.js';
import { unlessGone } from '../browser/cdp.js';
import { waitUntilIdle } from '../browser/idle.js';
import type { Rules } from '../browser/rules.js';
import type { Session } from '../browser/session.js';
import { isWrite, type Step } from '../definition/steps.js';
import type { Puzzle } from '../injected/captcha.js';
import { PageReplaced } from './failure.js';
import type { PageContext } from './page-context.js';
import { waitFor } from './waiting.js';

/** A puzzle inside a form that is being filled. It is the owner's to solve; the form stays ours to send. */

const PUZZLE_ADDRESS = /captcha|puzzle|challenge|verify|human|robot|solve/i;

/** The document whose puzzle the owner has dealt with. */
const solvedIn = new WeakMap<Session, string>();

/** A puzzle can send its form when it is solved, and so can the owner. Neither would be on record. */
function formSending({ filled, session }: PageContext): NonNullable<Rules['withholdsWrites']> {
  const typed = filled.flatMap(({ held }) =>
    typeof held?.value === 'string' && held.value.length > 3 ? [held.value] : [],
  );
  const values = new Redactor();
  for (const value of typed) values.add(new Secret(value));
  const sites = [session.tab.main.origin, ...filled.map(({ held }) => held?.frame.origin)];
  return ({ url, body }) => {
    if (body !== undefined && values.finds(body)) return true;
    const canBeTold = typed.length > 0 && body !== undefined;
    return !canBeTold && sites.includes(originOf(url)) && !PUZZLE_ADDRESS.test(url);
  };
}

/** Before a click or key that may send the form: waits until a person has solved its puzzle, if it has one. */
export async function passPuzzle(context: PageContext, step: Step): Promise<void> {
  const { host, session, filled } = context;
  const field = filled.findLast(({ held }) => held && !held.isSearch)?.held;
  if (!host.handOver || !['click', 'press', 'submit'].includes(step.do) || !(field || isWrite(step))) return;
  const frame = field?.frame ?? session.tab.main;
  const look = (): Promise<Puzzle | undefined> => frame.call('puzzleBeside', field?.ref);
  const isOver = async (): Promise<boolean> => {
    const now = await look();
    return !now || now.isSolved === 'surely';
  };
  const puzzle = await unlessGone(look());
  if (!puzzle || puzzle.isSolved || puzzle.documentId === solvedIn.get(session)) return;

  const { withholdsWrites } = session.rules;
  session.rules.withholdsWrites = formSending(context);
  session.beginActivity(true);
  const isStillHere = async (): Promise<boolean> => (await frame.call('whereabouts')).documentId === puzzle.documentId;
  const watch = async (): Promise<boolean> => {
    await frame.call('holdForms', true);
    return !(await isStillHere()) || isOver();
  };
  try {
    if (!(await waitFor(context, watch, Boolean, Math.min(context.patienceMs, WAITS.puzzle)))) {
      const why = `The form has a puzzle that only a person may solve (${quote(puzzle.words)}). Solve it, and leave the sending to WBT.`;
      await host.handOver(why, watch);
      context.notes.asides.push('The owner solved a puzzle.');
    }
    await waitUntilIdle(session);
  } finally {
    session.rules.withholdsWrites = withholdsWrites;
  }
  if (!(await isStillHere())) throw new PageReplaced();
  await frame.call('holdForms', false);
  solvedIn.set(session, puzzle.documentId);
}
