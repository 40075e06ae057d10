import { quote } from '../../base/text.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Reading } from '../../decide/same-value.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { chips } from './chips.js';
import { confirmPicker } from './picker.js';
import { type Spelling, spellingsOf } from './spelling.js';
import { type Suggestions, takeDeclared, takeSeen } from './suggestions.js';
import { pressEnter, replaceText } from './typing.js';
import { hasBeenSent, notTaken, type OpenField, type Proof, type Widget } from './widget.js';

/** The ladder for a box: type, pick the suggestion that is the value, leave, and look. Failing that, type otherwise, or end with Enter. */

/** `isLost` is a text that stood in the box, and that its place did not show once it was left. */
interface Try {
  shown: Reading;
  proof?: Proof;
  isLost?: boolean;
}

const TIME = /^\d\d:\d\d(:\d\d)?$/;

/** A box that has offered suggestions may take one of them as it is left, and save that. */
async function leave(
  context: PageContext,
  { frame, ref }: OpenField,
  content: string,
  isHeld: boolean,
): Promise<Reading> {
  const work = async (): Promise<void> => {
    await frame.call('leaveBox', ref);
    await waitUntilIdle(context.session);
  };
  await (isHeld ? context.watch.byItself('choosing', work) : work());
  return frame.call('shownAt', ref, content);
}

function takeSuggestion(
  context: PageContext,
  field: OpenField,
  content: string,
  isPatient: boolean,
): Promise<Suggestions> {
  const { suggests, isSearch } = field.state;
  if (content === '' || isSearch) return Promise.resolve('none');
  if (suggests && field.declared !== 'text_box') return takeDeclared(context, field, content);
  return field.mayLeave ? takeSeen(context, field, content, isPatient) : Promise.resolve('none');
}

async function tryTyping(context: PageContext, field: OpenField, spelling: Spelling, isPatient: boolean): Promise<Try> {
  const { frame, ref, state, learnt, mayLeave } = field;
  const { content, way, isRight } = spelling;
  const by_keys = way === 'keys' || undefined;
  const mayOpenPicker = TIME.test(content) && state.kind === 'text';
  const isPlain = (learnt.rung === 'plain' || !mayLeave) && !isPatient && !state.suggests && !mayOpenPicker;
  if (!isPlain && !field.isOpen) await frame.call('noteWhatIsShown', ref);
  if (mayOpenPicker) await clickOn(context, field, quote(state.label));
  let typed = await replaceText(context, field, quote(state.label), content, way);
  if (typed === undefined || !isRight(typed)) {
    await waitUntilIdle(context.session);
    typed = await frame.call('shownAt', ref);
    if (!isRight(typed)) return { shown: typed };
  }
  const judged = (shown: Reading, rung: Proof['rung']): Try =>
    isRight(shown) ? { shown, proof: { value: shown, rung, by_keys } } : { shown, isLost: true };
  if (isPlain) return judged(mayLeave ? await frame.call('leaveBox', ref) : typed, learnt.rung);
  const suggestions = await takeSuggestion(context, field, content, isPatient);
  if (mayOpenPicker) await confirmPicker(context, field);
  const hasLookedUp = suggestions !== 'none' || context.session.stepTraffic.length > 0 || learnt.rung === 'suggestion';
  const stays = !mayLeave || suggestions === 'kept';
  const shown = stays
    ? await frame.call('shownAt', ref)
    : await leave(context, field, content, suggestions === 'offered');
  return judged(shown, hasLookedUp ? 'suggestion' : 'plain');
}

async function tryEnter(context: PageContext, field: OpenField, { content, way, isRight }: Spelling): Promise<Try> {
  await replaceText(context, field, quote(field.state.label), content, way);
  const triedToSend = await pressEnter(context, field);
  // A teacher has yet to say what comes next, which may be this very key.
  if (triedToSend && !field.next) {
    context.notes.asides.push('It keeps its text only until it is left, so the next step must press Enter.');
    await replaceText(context, field, quote(field.state.label), content, way);
    return { shown: content, proof: { value: content, rung: 'enter' } };
  }
  const shown = await leave(context, field, content, true);
  return { shown, proof: isRight(shown) && !triedToSend ? { value: shown, rung: 'enter' } : undefined };
}

async function climb(context: PageContext, field: OpenField, value: Value): Promise<Proof> {
  const mayEnter = field.mayLeave && field.mayPressEnter;
  let lost: { spelling: Spelling; shown: Reading } | undefined;
  let firstShown: Reading | undefined;
  for await (const spelling of spellingsOf(context, field, value)) {
    const isEntered = field.learnt.rung === 'enter' && mayEnter && firstShown === undefined;
    const tried = isEntered
      ? await tryEnter(context, field, spelling)
      : await tryTyping(context, field, spelling, lost !== undefined);
    if (tried.proof) return tried.proof;
    firstShown ??= tried.shown;
    if (!tried.isLost) continue;
    lost ??= { spelling, shown: tried.shown };
    if (hasBeenSent(context) || Array.isArray(tried.shown)) break;
  }
  if (lost && mayEnter && !hasBeenSent(context)) {
    const isOfChips = Array.isArray(value) || Array.isArray(lost.shown);
    const { proof, shown }: Try = isOfChips ? { shown: [] } : await tryEnter(context, field, lost.spelling);
    if (proof) return proof;
    if (Array.isArray(shown))
      return { ...(await chips(context, field, value)), rung: Array.isArray(value) ? 'enter' : undefined };
  }
  throw notTaken(field, valueAsText(value), lost?.shown ?? firstShown ?? field.state.value);
}

export const text: Widget = (context, field, value) => {
  const { makesChips, value: held } = field.state;
  const isOfChips = Array.isArray(value)
    ? makesChips || field.learnt.rung === 'enter'
    : makesChips && Array.isArray(held);
  return (isOfChips ? chips : climb)(context, field, value);
};
