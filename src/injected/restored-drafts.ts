import { type FormValues, type StoredDraft, withoutDraft } from '../decide/drafts.js';
import { DIALOGS } from './layers.js';
import { lastPointedAt } from './pointer.js';
import { type Ref, stillHeldBy } from './references.js';
import { EDITORS, formOf, isTextEntry, NAVIGATION } from './roles.js';
import { closest, contains, isVisible, selectAll } from './tree.js';

/** Finds what a page has put into its form from the browser's storage. */

type Stored = Omit<StoredDraft, 'rest'> & { text: string };

const NO_DRAFTS = `header, [role=banner], [role=search], ${NAVIGATION}, [type=search], [readonly], :disabled`;
const MOST_RECORDS = 100;
const LONGEST_ENTRY = 1_000_000;

/** What was stored before the run first typed here. Anything newer holds the run's own values. */
let earlier: string[] | undefined;

function valuesOf(control: Element): string[] {
  if (control instanceof HTMLSelectElement)
    return [...control.selectedOptions].flatMap(({ value, text }) => [value, text]);
  return ['value' in control ? String(control.value) : (control.textContent ?? '')];
}

function formValues(anchor: Element, filled: readonly Element[], given: readonly string[]): FormValues {
  const area = formOf(anchor) ?? closest(anchor, `form, ${DIALOGS}, main, [role=main], body`);
  const controls = selectAll(`input, textarea, select, ${EDITORS}`, area);
  const isStray = (control: Element): boolean =>
    (isTextEntry(control) || control.matches(EDITORS)) &&
    valuesOf(control).some((value) => value.trim() !== '' && !given.includes(value)) &&
    !filled.some((own) => contains(own, control)) &&
    !control.matches('[type=hidden]') &&
    !closest(control, NO_DRAFTS) &&
    (isVisible(control) || control.matches('textarea, [name]'));
  const names = controls
    .filter((control) => !control.matches('[type=hidden]'))
    .flatMap((control) => [control.id, control.getAttribute('name') ?? '']);
  return { stray: controls.filter(isStray).flatMap(valuesOf), all: controls.flatMap(valuesOf), names, given };
}

function outcomeOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function recordsIn(name: string): Promise<Stored[]> {
  const database = await outcomeOf(indexedDB.open(name));
  const reading = [...database.objectStoreNames].map(async (table) => {
    const records = await outcomeOf(database.transaction(table).objectStore(table).getAll(null, MOST_RECORDS));
    return records.map((record): Stored => ({ store: 'database', name, text: JSON.stringify(record) ?? '' }));
  });
  database.close();
  return (await Promise.allSettled(reading)).flatMap((read) => (read.status === 'fulfilled' ? read.value : []));
}

function entriesOf(store: 'local' | 'session', storage: Storage): Stored[] {
  return Object.entries(storage).map(([name, text]) => ({ store, name, text }));
}

/** `at` is the field that is about to be filled, `own` are those that have been, and `given` are the run's values. */
export async function restoredDrafts(
  at: Ref | undefined,
  own: readonly Ref[],
  given: readonly string[],
): Promise<StoredDraft[]> {
  if (self.origin === 'null' || (at && earlier)) return [];
  const filled = own.flatMap((ref) => stillHeldBy(ref)?.element ?? []);
  const anchor = at ? stillHeldBy(at)?.element : (filled.at(-1) ?? lastPointedAt() ?? document.body);
  const entries = [...entriesOf('local', localStorage), ...entriesOf('session', sessionStorage)];
  const form = anchor && formValues(anchor, filled, given);
  earlier ??= entries.map(({ name }) => name);
  // Once the run has filled fields, only a text that it did not type tells of a draft.
  if (!form || (!at && form.stray.length === 0)) return [];
  const suspects = form.stray.length > 0 ? await indexedDB.databases() : [];
  const databases = await Promise.all(suspects.map(({ name = '' }) => recordsIn(name)));
  return [...entries.filter(({ name }) => earlier?.includes(name)), ...databases.flat()].flatMap(
    ({ store, name, text }) => {
      const rest = text.length < LONGEST_ENTRY ? withoutDraft(name, text, form) : undefined;
      return rest === undefined ? [] : { store, name, rest: store === 'database' ? null : rest };
    },
  );
}
