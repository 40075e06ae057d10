import { filesIn, isDownloadedFile } from '../../base/downloaded-file.js';
import { sizeInWords } from '../../base/file-names.js';
import { clip, squeeze } from '../../base/text.js';
import { type Parameter, type Values, valueAsText, valueNamed } from '../../definition/inputs.js';
import type { ChangedRow, DataChanges, ListChanges } from '../../store/schedule-schema.js';

/** A schedule's changes as text, for the chat and the terminal. */

const KINDS = { added: 'added', changed: 'changed', removed: 'removed', unseen: 'no longer among the rows read' };
const CELL_CHARACTERS = 300;

function cellInWords(value: Parameter | undefined): string {
  const text = isDownloadedFile(value)
    ? filesIn(value)
        .map(({ name, bytes }) => `${name} (${sizeInWords(bytes)})`)
        .join(', ')
    : valueAsText(value ?? null);
  return clip(squeeze(text), CELL_CHARACTERS) || 'empty';
}

function changeInWords(name: string, before: Parameter | undefined, after: Parameter | undefined): string {
  return `${name}: ${cellInWords(after)} (was ${cellInWords(before)})`;
}

function cellsInWords(row: Values, columns = Object.keys(row)): string[] {
  return columns.map((name) => `${name}: ${cellInWords(valueNamed(row, name))}`);
}

/** A number alone says little, so the cell after the key comes along. */
function changedInWords({ key, columns, before, after }: ChangedRow): string[] {
  const beside = Object.keys(after).find((name) => !key.includes(name) && !columns.includes(name));
  const changes = columns.map((name) => changeInWords(name, valueNamed(before, name), valueNamed(after, name)));
  return [...cellsInWords(after, beside === undefined ? key : [...key, beside]), ...changes];
}

function kindsIn({ counts }: ListChanges): (keyof typeof KINDS)[] {
  return (['added', 'changed', 'removed', 'unseen'] as const).filter((kind) => counts[kind] > 0);
}

export function summaryOf({ values, lists }: DataChanges): string {
  const ofValues = values.map(({ name, before, after }) => `${changeInWords(name, before, after)}.`);
  const ofLists = lists.map((list) => {
    const counts = kindsIn(list).map((kind) => `${list.counts[kind]} ${KINDS[kind]}`);
    return `${list.name}: ${counts.join(', ')}.${list.complete ? '' : ' The list was not seen whole.'}`;
  });
  return [...ofValues, ...ofLists].join(' ');
}

/** A line for each row, up to `most` of a kind. */
export function rowLinesOf({ lists }: DataChanges, most = Number.POSITIVE_INFINITY): string[] {
  return lists.flatMap((list) =>
    kindsIn(list).flatMap((kind) => {
      const rows = kind === 'changed' ? list.changed.map(changedInWords) : list[kind].map((row) => cellsInWords(row));
      const shown = rows.slice(0, most).map((cells) => `• ${cells.join(' · ')}`);
      const left = list.counts[kind] - shown.length;
      return [`${list.name}, ${KINDS[kind]}:`, ...shown, ...(left > 0 ? [`… and ${left} more`] : [])];
    }),
  );
}
