import { WbtError } from './errors.js';

/** How deeply data from outside may be nested. Whatever walks data by recursion relies on it, `JSON.stringify` too. */

const MOST_LEVELS = 200;

export class TooDeep extends WbtError {
  constructor() {
    super('too_large', `This is nested too deeply: at most ${MOST_LEVELS} levels.`);
  }
}

/** For a reader of text, as it opens an object or a list. */
export function requireLevel(level: number): void {
  if (level > MOST_LEVELS) throw new TooDeep();
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

/** How many values the data holds, and the objects and lists of the first level too many. It does not recurse. */
function extentOf(data: unknown): { values: number; tooDeep: object[] } {
  let values = 0;
  let level = [data].filter(isContainer);
  for (let depth = 0; level.length > 0 && depth < MOST_LEVELS; depth += 1) {
    const inner: object[] = [];
    for (const container of level) {
      for (const value of Object.values(container)) {
        values += 1;
        if (isContainer(value)) inner.push(value);
      }
    }
    level = inner;
  }
  return { values, tooDeep: level };
}

/** Gives how many values it holds. */
export function requireShallow(data: unknown): number {
  const { values, tooDeep } = extentOf(data);
  if (tooDeep.length > 0) throw new TooDeep();
  return values;
}

/** For what cannot be refused, such as a site's answer to a write: what lies too deep is emptied, in place. */
export function cutShallow<T>(data: T): T {
  for (const container of extentOf(data).tooDeep)
    for (const key of Object.keys(container)) Reflect.deleteProperty(container, key);
  return data;
}
