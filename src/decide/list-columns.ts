/** Which columns of a list hold data. */

interface Said {
  text: string;
  isControl?: boolean;
}

/** Of a column with no heading. Controls are data only where they say something else in each row, as a record's link does. */
export function holdsData(cells: readonly (Said | undefined)[]): boolean {
  const worded = cells.filter((cell): cell is Said => cell !== undefined && !/^(true|false|)$/.test(cell.text));
  return worded.some(({ isControl }) => !isControl) || new Set(worded.map(({ text }) => text)).size > 1;
}

/** Fewer rows than this can all lack a value by chance. */
const TELLING_ROWS = 3;

/** `before` are the columns that have had a text in every row so far. Gives those that still have, and those that now have none at all. */
export function compareColumns(
  columns: ReadonlyMap<string, readonly string[]>,
  before: readonly string[] | undefined,
): { filled: readonly string[] | undefined; emptied: string[] } {
  const all = [...columns].filter(([key]) => before?.includes(key) ?? true);
  if (!all.some(([, texts]) => texts.length >= TELLING_ROWS)) return { filled: before, emptied: [] };
  const emptied = before ? all.filter(([, texts]) => !texts.some(Boolean)).map(([key]) => key) : [];
  return { filled: all.filter(([, texts]) => texts.every(Boolean)).map(([key]) => key), emptied };
}
