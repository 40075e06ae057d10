import { readDate } from '../../base/dates.js';
import { caseless, unique } from '../../base/text.js';
import type { Entry } from '../../browser/recording/recording.js';
import { type Reading, showsTyped } from '../../decide/same-value.js';
import { datesWrittenIn, patternShowing } from '../../decide/spellings.js';
import type { Value } from '../../definition/inputs.js';
import type { Gesture, Recipe } from '../../definition/recipe.js';
import { shortForm } from '../../definition/target.js';
import { asLiteral } from '../../definition/template.js';
import type { Aim, Move, Showing } from '../../injected/recorder/reports.js';

/** From the moves by which a person filled a field to a recipe, in which the value is a parameter. */

export interface Lesson {
  aim: Aim;
  recipe: Recipe;
  /** What the person put in. A tick has none. */
  value?: Value;
  /** The other values that the field offered. */
  others: string[];
}

type Click = Extract<Move, { does: 'click' }>;

function itemsOf(reading: Reading): string[] {
  return [reading].flat().flatMap((item) => [String(item), ...String(item).split(/\s*[,/>›]\s*/)]);
}

function isAmong(text: string, reading: Reading): boolean {
  return text !== '' && itemsOf(reading).some((item) => caseless(item) === caseless(text));
}

function isClickOn(move: Move | undefined, ...places: Click['on'][]): move is Click {
  return move?.does === 'click' && places.includes(move.on);
}

function gestureOf(move: Move): Gesture[] {
  if (move.does === 'type') return [{ do: 'type' }];
  if (move.does === 'press') return /^(Arrow|Page)/.test(move.key) ? [] : [{ do: 'press', key: move.key }];
  const count = move.count > 1 ? move.count : undefined;
  if (move.on === 'place' || move.on === 'answer') return [{ do: 'click', part: move.part, count }];
  return move.on === 'opened' && move.target ? [{ do: 'click', target: asLiteral(shortForm(move.target)), count }] : [];
}

/** What led up to a move, from the last click on the place. Whatever came before that was a first try. */
function leadUpTo(moves: readonly Move[], index: number): Gesture[] {
  const start = moves.slice(0, index).findLastIndex((move) => isClickOn(move, 'place', 'answer'));
  const lead = moves
    .slice(Math.max(start, 0), index)
    .filter((move, _index, all) => move.does !== 'type' || all.findLast(({ does }) => does === 'type') === move);
  return [...(start < 0 ? [{ do: 'click' } as const] : []), ...lead.flatMap(gestureOf)];
}

/** The button that confirms what a pop-up holds. */
function closingAfter(moves: readonly Move[], index: number): Gesture[] {
  const closing = moves.slice(index + 1).findLast((move) => isClickOn(move, 'opened'));
  return closing ? gestureOf(closing) : [];
}

function byCalendar({ moves, shown, before }: Showing): Omit<Lesson, 'aim'> | undefined {
  const clicked = moves.filter((move) => isClickOn(move, 'day'));
  const written = datesWrittenIn([shown].flat().join(' '));
  const picked = clicked.slice(-written.length);
  const days = written.flatMap((text, index) =>
    unique([...readDate(text), ...readDate(text, before.language)]).filter(
      (day) => Number(day.slice(8)) === Number(picked[index]?.text),
    ),
  );
  const last = clicked.at(-1);
  if (!last) return undefined;
  const opening = leadUpTo(moves, moves.indexOf(last)).slice(0, 1);
  const recipe: Recipe = [...opening, { do: 'choose' }, ...closingAfter(moves, moves.indexOf(last))];
  return { recipe, value: days.join(' - ') || undefined, others: [] };
}

function byChoice({ moves, shown, before, elsewhere }: Showing): Omit<Lesson, 'aim'> | undefined {
  const offered = moves.filter((move) => isClickOn(move, 'opened'));
  const chosen = offered.filter(({ text }) => isAmong(text, shown));
  const [first = elsewhere ? offered[0] : undefined] = chosen;
  if (!first) return undefined;
  const last = chosen.at(-1) ?? first;
  // A click on what was chosen before takes that away.
  const rest = moves.filter(
    (move) => !isClickOn(move, 'opened') || chosen.includes(move) || !isAmong(move.text, before.value),
  );
  const check: Recipe = elsewhere ? [{ do: 'check', target: asLiteral(shortForm(elsewhere)) }] : [];
  const isPath = chosen.length > 1 && typeof shown === 'string' && /[/>›]/.test(shown);
  const texts = unique(chosen.map(({ text }) => text));
  const isList = !isPath && (texts.length > 1 || Array.isArray(shown));
  return {
    recipe: [
      ...leadUpTo(rest, rest.indexOf(first)),
      { do: 'choose' },
      ...closingAfter(rest, rest.indexOf(last)),
      ...check,
    ],
    value: isList ? texts : texts.join(' / ') || first.text,
    others: isPath ? [] : (first.others ?? []).filter((text) => text !== '' && !isAmong(text, shown)),
  };
}

function byTyping({ moves, shown, before, elsewhere }: Showing): Omit<Lesson, 'aim'> | undefined {
  const typings = moves.filter((move) => move.does === 'type');
  const stands = ({ text }: { text: string }): boolean =>
    showsTyped(text, shown, before.language) || isAmong(text, shown);
  const typed = typings.find(stands) ?? typings.at(-1);
  if (!typed) return undefined;
  const index = moves.indexOf(typed);
  const lead = leadUpTo(moves, index).filter((gesture) => gesture.do !== 'type');
  const next = moves[index + 1];
  const isByKeyboard = next?.does === 'press' && next.key.startsWith('Arrow');
  const value = [shown].flat().join(', ');
  const isCompleted = !stands(typed) && caseless(value).includes(caseless(typed.text)) && /\p{L}/u.test(typed.text);
  if (isByKeyboard || isCompleted) return { recipe: [...lead, { do: 'type' }, { do: 'choose' }], value, others: [] };
  if (!elsewhere && JSON.stringify(shown) === JSON.stringify(before.value)) return undefined;
  const [day, other] = readDate(typed.text, before.language);
  const pattern = day && !other ? patternShowing(typed.text, day, before.language) : undefined;
  const ending = next?.does === 'press' ? gestureOf(next) : closingAfter(moves, index);
  const check: Recipe = elsewhere ? [{ do: 'check', target: asLiteral(shortForm(elsewhere)) }] : [];
  const texts = typings.filter(stands).map(({ text }) => text);
  const one = pattern && day ? day : typed.text;
  const isList = Array.isArray(shown) && ending.length > 0;
  return { recipe: [...lead, { do: 'type', pattern }, ...ending, ...check], value: isList ? texts : one, others: [] };
}

function byAnswer({ moves, question }: Showing): Lesson | undefined {
  const last = moves.findLast((move) => isClickOn(move, 'answer'));
  if (!last || !question) return undefined;
  const others = (last.others ?? []).filter((text) => text !== last.text);
  return { aim: question, recipe: [{ do: 'choose' }], value: last.text, others };
}

/** Of a recording of one field. An editor's frame tells of the same moves, after the page that has the field. */
export function showingIn(entries: readonly Entry[]): Showing | undefined {
  const showings = entries.filter((entry) => entry.type === 'showing');
  return showings.findLast(({ document }) => document === showings[0]?.document);
}

/** Undefined when the moves show no value going in. A click alone does for a tick, and for a file. */
export function lessonOf(showing: Showing, isByClick = false): Lesson | undefined {
  const { aim, moves, hasSlider, shown } = showing;
  if (isByClick) {
    const clicks = leadUpTo(moves, moves.length).filter((gesture) => gesture.do === 'click');
    return { aim, recipe: clicks, others: [] };
  }
  if (hasSlider) return { aim, recipe: [{ do: 'slide' }], value: Number(shown), others: [] };
  const lesson = byCalendar(showing) ?? byChoice(showing) ?? byTyping(showing);
  return lesson ? { ...lesson, aim } : byAnswer(showing);
}
