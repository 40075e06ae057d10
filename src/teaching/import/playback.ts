import { WbtError } from '../../base/errors.js';
import { originOf } from '../../base/origin.js';
import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { recordSession } from '../../browser/recording/in-session.js';
import type { Recording } from '../../browser/recording/recording.js';
import { couldWrite } from '../../decide/request-kind.js';
import { asLiteral } from '../../definition/template.js';
import { clickOn, pointAt } from '../../engine/clicking.js';
import type { Execution } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import { survey } from '../../engine/frames.js';
import { type Located, search } from '../../engine/locate.js';
import { runStep } from '../../engine/run-step.js';
import { waitFor } from '../../engine/waiting.js';
import { goToStart, learnFrom } from '../demonstration/demonstrate.js';
import { SAYS_SEARCH } from '../demonstration/writes.js';
import type { Action, ActionContext } from '../guided/action.js';
import { SAYS_SAVE } from '../guided/pointing/offers.js';
import type { FileStep, RecorderFile } from './recorder-file.js';

/** Plays a Recorder's file as a demonstration. It ends at the first write, which the recorder notes and the site never gets. */

interface FoundTarget {
  found: Located;
  target: FileStep['targets'][number];
}

async function locate(execution: Execution, { targets, type }: FileStep): Promise<FoundTarget> {
  async function look(): Promise<FoundTarget | undefined> {
    for (const target of targets) {
      const [found, twin] = (await search(execution, target, type === 'change' ? 'field' : 'click')).matches;
      if (found && !twin) return { found, target };
    }
    return undefined;
  }
  const located = await waitFor(execution, look, Boolean);
  if (!located) throw new StepFailure('broken', 'Its element is not on the page.');
  return located;
}

async function change(execution: Execution, step: FileStep): Promise<void> {
  const { tab } = execution.session;
  const { value = '' } = step;
  const { found, target } = await locate(execution, step);
  const { frame, ref } = found;
  const { isSecret, own } = await frame.call('namingsOf', ref);
  if (isSecret)
    throw new StepFailure('broken', 'It types a password. If the site asks for a sign-in, give it an account first.');
  await frame.call('focus', ref);
  // The recorder follows only a field that has had a real key.
  await tab.press('Control');
  if (!own.field?.takesTyping || own.field.kind === 'date' || own.field.mechanism === 'select') {
    const label = own.field?.options.find((option) => option.value === value)?.label;
    await runStep(execution, { do: 'fill', id: 'played', target, value: asLiteral(label ?? value) });
    return;
  }
  await tab.press('ControlOrMeta+a');
  await (value === '' ? tab.press('Delete') : tab.insertText(value));
}

async function wouldWrite(
  execution: Execution,
  step: FileStep,
  found: Located | undefined,
  hasTyped: boolean,
): Promise<boolean> {
  if (!found) {
    const effects = await survey(execution, (frame) => frame.call('effectOfKey', step.key ?? ''));
    return effects.some(({ answer }) => answer === 'post');
  }
  const { name, kind } = await found.frame.call('namingsOf', found.ref);
  if (kind === 'field' || SAYS_SEARCH.test(name)) return false;
  return (
    (await found.frame.call('effectOfClick', found.ref)) === 'post' ||
    (SAYS_SAVE.test(name) && (hasTyped || !/^create\b/i.test(name)))
  );
}

/** True if the step was a write. */
async function play(context: ActionContext, recording: Recording, step: FileStep, hasTyped: boolean): Promise<boolean> {
  const { draftBrowser, draft } = context;
  const { execution } = draftBrowser;
  const { session } = execution;
  const found = ['click', 'doubleClick', 'hover'].includes(step.type)
    ? (await locate(execution, step)).found
    : undefined;
  const isPress = step.type === 'keyDown' || (found !== undefined && step.type !== 'hover');
  let isWrite = isPress && (await wouldWrite(execution, step, found, hasTyped));
  const searches = found !== undefined && SAYS_SEARCH.test((await found.frame.call('namingsOf', found.ref)).name);
  session.beginActivity(searches, 'accept');
  session.rules.withholdsWrites = (request) => {
    const isHeld = !searches && couldWrite(request);
    isWrite ||= isHeld && isPress;
    return isHeld;
  };
  if (isWrite) await recording.setMode('hold');
  await draftBrowser.widen(context, draft.state.work.definition, originOf(step.url ?? step.leadsTo ?? ''));
  if (step.type === 'navigate') await session.tab.goto(step.url ?? '', session.rules.replyMs);
  else if (step.type === 'change') await change(execution, step);
  else if (!found) await session.tab.press(step.key ?? '');
  else if (step.type === 'hover') await pointAt(execution, found, found.summary);
  else await clickOn(execution, found, found.summary);
  await waitUntilIdle(session);
  await session.deadline(WAITS.recorderRest).elapse();
  return isWrite || session.activity.blocked.some(({ why }) => why === 'post');
}

export function playback({ url, steps, hadSignIn, notes }: RecorderFile): Action {
  return async (context, { account }) => {
    await goToStart(context, url, account);
    if (hadSignIn && context.draft.state.work.definition.account === undefined) {
      const next = `Add one with "wbt account add NAME --url ${url}", or name yours with --account. Then import it again.`;
      throw new WbtError('conflict', 'The recording signs in, and WBT has no one account for that site.', next);
    }
    const said = [...notes];
    const recording = await recordSession(context.draftBrowser.accountSession.session, async (growing) => {
      for (const [index, step] of steps.entries()) {
        const hasTyped = steps.slice(0, index).some(({ type }) => type === 'change');
        const isWrite = await play(context, growing, step, hasTyped).catch((error) => {
          if (!(error instanceof StepFailure)) throw error;
          throw new WbtError(
            'invalid_definition',
            `Step ${step.number} could not be played. ${error.message}`,
            'Nothing was sent.',
          );
        });
        const next = steps[index + 1];
        if (isWrite && next)
          said.push(
            `Step ${step.number} saves, so the steps from ${next.number} on could not be played. Add what you need of them by pointing.`,
          );
        if (isWrite) return;
      }
    });
    return learnFrom(context, recording, url, { notes: said, wasSent: false });
  };
}
