import type { LongTarget } from '../../definition/target.js';
import type { Purpose } from '../candidates.js';
import { find } from '../find.js';
import { linesOfForm } from '../form-lines.js';
import type { Query } from '../query.js';
import { heldBy } from '../references.js';
import { isSameThing, type Naming, type Namings } from '../suggest-names.js';
import type { Aim, Touch } from './reports.js';

/** The page is about to change, so each way of naming an element is tried here and now, with the finder that runs use. */

const CSS = 'css=';
const MOST_ROW_KEYS = 5;
const MOST_PLACES = 6;

export function soughtBy(words: string | undefined): Pick<Query, 'find' | 'css'> {
  return words?.startsWith(CSS) ? { css: words.slice(CSS.length) } : { find: words };
}

function finds({ ref }: Naming, purpose: Purpose, target: LongTarget, line?: Query['line']): boolean {
  const { matches, rows } = find({
    ...target,
    find: undefined,
    ...soughtBy(target.find),
    purpose,
    line,
    isPlace: heldBy(ref).field?.isPlace,
    isRecord: false,
  });
  const [only, twin] = matches;
  return only !== undefined && !twin && rows.length < 2 && isSameThing(ref, only.ref, purpose !== 'value');
}

function counted(target: LongTarget | undefined): LongTarget[] {
  return target ? Array.from({ length: MOST_PLACES }, (_, index) => ({ ...target, nth: index + 1 })) : [];
}

function rowsOf(naming: Naming, { rowKeys }: Namings, purpose: Purpose): Aim['rows'] {
  const targets = [...naming.inRow, ...counted(naming.inRow.find(({ role }) => role))];
  return rowKeys.slice(0, MOST_ROW_KEYS).flatMap(({ text, column }) => {
    const target = targets.find((other) => finds(naming, purpose, { ...other, row: text, column }));
    return target ? { text, column, target } : [];
  });
}

export function aimAt(naming: Naming, namings: Namings, purpose: Purpose): Aim {
  const rows = rowsOf(naming, namings, purpose);
  const lastResorts = rows.length > 0 ? [] : [...counted(naming.spoken[0]), ...naming.technical];
  const target = [...naming.spoken, ...lastResorts].find((other) => finds(naming, purpose, other));
  return { kind: namings.kind, label: naming.label, target, rows };
}

/** Which of a form's repeated lines a field is in. */
export function lineOf({ own, inLines, rowKeys }: Namings): Touch['line'] {
  if (inLines === undefined || rowKeys.length > 0) return undefined;
  const fields = [{ find: inLines }];
  const lines = linesOfForm(fields);
  const index = lines.findIndex((_line, at) => finds(own, 'field', { find: inLines }, { fields, index: at }));
  return index < 0 ? undefined : { find: inLines, index, count: lines.length, isBlank: lines[index]?.isBlank ?? false };
}
