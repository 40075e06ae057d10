import { isIsoDate, readDate } from '../../base/dates.js';
import { quote } from '../../base/text.js';
import { type Reading, showsTyped } from '../../decide/same-value.js';
import {
  couldBeMisread,
  type DecimalMark,
  daysIn,
  decimalsIn,
  holdsBehindPrefix,
  markShownBy,
  marksToTry,
  prefixOf,
  showsNumber,
  withDaysAs,
  withoutPrefix,
  writeNumber,
} from '../../decide/spellings.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { PageContext } from '../page-context.js';
import { replaceText, type Way } from './typing.js';
import { type OpenField, unfit } from './widget.js';

/** The ways of typing a value into a box, the likeliest first. Each is worked out only once the one before has failed. */

export interface Spelling {
  content: string;
  way: Way;
  isRight(reading: Reading): boolean;
}

const LONGEST_TYPED_BY_KEY = 100;

function waysFor({ state, learnt, mayPressEnter }: OpenField, content: string): Way[] {
  if (/[\r\n]/.test(content)) return mayPressEnter ? ['at once', 'Shift+Enter', 'Enter'] : ['at once'];
  if (content.length > LONGEST_TYPED_BY_KEY || content.includes('\t') || state.type === 'rich_text') return ['at once'];
  return learnt.by_keys ? ['keys', 'at once'] : ['at once', 'keys'];
}

/** With one more zero the number is the same, and shows whether the box has taken the mark for a decimal one. */
async function takesMark(context: PageContext, field: OpenField, value: number, mark: DecimalMark): Promise<boolean> {
  const { frame, ref, state } = field;
  let shown: Reading | undefined;
  await context.watch.byItself('typing', async () => {
    shown = await replaceText(context, field, quote(state.label), writeNumber(value, mark, 4), 'keys');
    if (field.mayLeave && !context.session.activity.isWrite) shown = await frame.call('leaveBox', ref);
  });
  return showsNumber(String(shown), value, mark);
}

async function* ofNumber(context: PageContext, field: OpenField, value: number): AsyncGenerator<Spelling> {
  const { frame, ref, state } = field;
  const held = valueAsText(state.value);
  for (const mark of state.kind === 'number' ? (['.'] as const) : marksToTry(held, state.language)) {
    const isSure = !couldBeMisread(value) || state.kind === 'number' || markShownBy(held) === mark;
    if (!isSure && !(await takesMark(context, field, value, mark))) continue;
    const content = writeNumber(value, mark);
    // A mask may group the digits of a number that is no amount, such as that of a badge.
    const isRight = (reading: Reading): boolean =>
      showsNumber([reading].flat().join(' '), value, mark) ||
      (Number.isInteger(value) && !/[.,]/.test(String(reading)) && showsTyped(content, reading, state.language));
    for (const way of waysFor(field, content)) yield { content, way, isRight };
    const padded = writeNumber(value, mark, decimalsIn(String(await frame.call('shownAt', ref))));
    if (padded !== content) yield { content: padded, way: 'keys', isRight };
  }
}

async function* ofText(context: PageContext, field: OpenField, given: string): AsyncGenerator<Spelling> {
  const { label, datePattern, language, kind, mechanism } = field.state;
  const isOneLine = mechanism !== 'place' && /^(text|search|email|url|tel|password|number)$/.test(kind);
  const plain = isOneLine ? given.replace(/^[\r\n]+|[\r\n]+$/g, '') : given;
  if (isOneLine && /[\r\n]/.test(plain))
    throw unfit(field, `${quote(label)} takes one line, and the value has several.`);
  const content = datePattern && daysIn(plain).length > 0 ? withDaysAs(plain, datePattern, language) : plain;
  const isRight = (reading: Reading): boolean =>
    showsTyped(content, reading, language) ||
    (isIsoDate(plain) && String(readDate(String(reading), language)) === plain);
  const ways = waysFor(field, content);
  for (const way of ways) yield { content, way, isRight };
  if (!ways.includes('keys') || content === '') return;
  const prefix = prefixOf(String(await replaceText(context, field, quote(label), '', 'keys')));
  const rest = withoutPrefix(content, prefix);
  const isBehind = (reading: Reading): boolean => holdsBehindPrefix(rest, String(reading), prefix, language);
  if (prefix !== '') yield { content: rest, way: 'keys', isRight: isBehind };
}

/** A plain box takes a list as one text with commas. A box that makes one chip of that has not taken the list. */
async function* ofList(context: PageContext, field: OpenField, items: Value & unknown[]): AsyncGenerator<Spelling> {
  for await (const spelling of ofText(context, field, valueAsText(items))) {
    const isApart = (reading: Reading): boolean => !Array.isArray(reading) || reading.length === items.length;
    yield { ...spelling, isRight: (reading) => isApart(reading) && spelling.isRight(reading) };
  }
}

export function spellingsOf(context: PageContext, field: OpenField, value: Value): AsyncGenerator<Spelling> {
  if (Array.isArray(value)) return ofList(context, field, value);
  const isAmount = typeof value === 'number' && field.state.type !== 'rich_text' && !/e/.test(String(value));
  return isAmount ? ofNumber(context, field, value) : ofText(context, field, valueAsText(value));
}
