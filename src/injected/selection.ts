import { clip, unique } from '../base/text.js';
import { publicReading, stateOf } from './field-state.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { NAVIGATION } from './roles.js';
import { textOf } from './text.js';
import { closest, descendants, isVisible } from './tree.js';

const MARKED = [
  ...['selected', 'checked', 'pressed'].map((state) => `[aria-${state}=true]`),
  '[aria-current]:not([aria-current=false])',
  ...['selected', 'chosen'].flatMap((word) => [`[class*=${word} i]`, `[id*=${word} i]`]),
  'output',
].join();

/** What is chosen or entered on the page, in words. A site's tool may act on that, and not on its input alone. */
export function selection(): string[] {
  const pool = descendants();
  const entered = withoutMembers(fieldsAmong(pool)).flatMap((field) => {
    const value = publicReading(field);
    return value === false || String(value) === '' ? [] : `${stateOf(field).label}: ${value}`;
  });
  const marked = pool.filter(
    (element) => element.matches(MARKED) && isVisible(element) && !closest(element, NAVIGATION),
  );
  return unique([...marked.map(textOf), ...entered].filter(Boolean).map((words) => clip(words, 300)));
}
