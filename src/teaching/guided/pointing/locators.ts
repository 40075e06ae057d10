import type { Frame } from '../../../browser/frame.js';
import { type Input, isPlain, valueAsText } from '../../../definition/inputs.js';
import { type LongTarget, longForm, shortForm, type Target, targetInWords } from '../../../definition/target.js';
import { asLiteral } from '../../../definition/template.js';
import type { Execution } from '../../../engine/execution.js';
import { type Located, type Search, search } from '../../../engine/locate.js';
import type { Purpose } from '../../../injected/candidates.js';
import type { Naming, RowKey } from '../../../injected/suggest-names.js';

/** One target that finds what was pointed at, and nothing else. */
export interface Locator {
  target: Target;
  words: string;
  /** An input that the target uses and the draft does not have yet. */
  input?: Input;
  /** What the target reads now. */
  sample?: string;
}

export interface Pointed {
  execution: Execution;
  frame: Frame;
  rowKeys: RowKey[];
  freeName(label: string): string;
}

interface Sought extends Pointed {
  naming: Naming;
  purpose: Purpose;
}

const MOST_OTHER_KEYS = 2;
const MOST_PLACES = 6;

/** The page's words stay words. */
function written({ find, within, ...rest }: LongTarget): Target {
  return shortForm({ find: find && asLiteral(find), within: within && asLiteral(within), ...rest });
}

async function isPointed({ frame, naming, purpose }: Sought, match: Located): Promise<boolean> {
  return match.frame === frame && frame.call('isSameThing', naming.ref, match.ref, purpose !== 'value');
}

function searchFor({ execution, purpose, naming }: Sought, target: Target): Promise<Search> {
  return search(execution, target, purpose, { isPlace: naming.field?.mechanism === 'place' });
}

async function tried(sought: Sought, target: Target): Promise<Locator | undefined> {
  const { matches, rows } = await searchFor(sought, target);
  const [only, twin] = matches;
  if (!only || twin || rows.length > 1 || !(await isPointed(sought, only))) return undefined;
  return { target, words: targetInWords(target), sample: valueAsText(only.value) };
}

async function firstThatFinds(sought: Sought, targets: readonly Target[]): Promise<Locator | undefined> {
  for (const target of targets) {
    const locator = await tried(sought, target);
    if (locator) return locator;
  }
  return undefined;
}

/** The target with the number that the element has among its matches. */
async function counted(sought: Sought, target: Target): Promise<Locator | undefined> {
  const { matches } = await searchFor(sought, target);
  const own = matches.filter(({ frame }) => frame === sought.frame);
  const index = (await Promise.all(own.map((match) => isPointed(sought, match)))).indexOf(true);
  // Twins that the finder takes as one are counted one by one.
  const places = Array.from({ length: index < 0 ? 0 : MOST_PLACES }, (_, more) => index + 1 + more);
  return firstThatFinds(
    sought,
    places.map((nth) => ({ ...longForm(target), nth })),
  );
}

async function inRow(sought: Sought, { text, column }: RowKey, row = asLiteral(text)): Promise<Locator | undefined> {
  const place = { row, column: column && asLiteral(column) };
  const targets = sought.naming.inRow.map((target) => written({ ...target, ...place }));
  const byRole = targets.find((target) => longForm(target).role);
  return (await firstThatFinds(sought, targets)) ?? (byRole ? counted(sought, byRole) : undefined);
}

/** The inputs and collected values that are this very text now. */
function namesOfValue({ values }: Execution, text: string): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    isPlain(value) && valueAsText(value) === text ? [name] : [],
  );
}

async function byKnownValues(sought: Sought): Promise<(Locator | undefined)[]> {
  const { execution, rowKeys, naming, purpose } = sought;
  const rows = rowKeys.flatMap((key) =>
    namesOfValue(execution, key.text).map((name) => inRow(sought, key, `{{${name}}}`)),
  );
  const own = purpose === 'click' && rows.length === 0 ? namesOfValue(execution, naming.label) : [];
  return Promise.all([...rows, ...own.map((name) => tried(sought, `{{${name}}}`))]);
}

async function byRow(sought: Sought): Promise<(Locator | undefined)[]> {
  const locators: (Locator | undefined)[] = [];
  for (const key of sought.rowKeys.slice(0, MOST_OTHER_KEYS)) {
    const fixed = await inRow(sought, key);
    locators.push(fixed);
    if (!fixed || namesOfValue(sought.execution, key.text).length > 0) continue;
    const description = key.column ?? 'Record';
    const name = sought.freeName(description);
    const input: Input = { name, type: 'text', description, identity: true, example: key.text };
    const execution = { ...sought.execution, values: { ...sought.execution.values, [name]: key.text } };
    const locator = await tried({ ...sought, execution }, { ...longForm(fixed.target), row: `{{${name}}}` });
    locators.push(locator && { ...locator, input });
  }
  return locators;
}

/** The name by which a loop finds the field in each line of its form, and how many lines there are now. */
export async function locatorInLines(
  pointed: Pointed,
  naming: Naming,
  find: string,
): Promise<{ locator: Locator; lines: number } | undefined> {
  const fields = [{ find }];
  const lines = await pointed.frame.call('linesOfForm', fields, undefined);
  for (const index of lines.keys()) {
    const execution = { ...pointed.execution, loop: { line: { fields, index } } };
    const locator = await tried({ ...pointed, execution, naming, purpose: 'field' }, asLiteral(find));
    if (locator) return { locator, lines: lines.length };
  }
  return undefined;
}

async function byPlaceOrMarkup(sought: Sought): Promise<Locator | undefined> {
  const { spoken, technical } = sought.naming;
  const [label] = spoken.map(written);
  return (label && (await counted(sought, label))) || firstThatFinds(sought, technical.map(written));
}

/** Each has been tried with the finder that runs use. The likeliest comes first. */
export async function locatorsOf(pointed: Pointed, naming: Naming, purpose: Purpose): Promise<Locator[]> {
  const sought = { ...pointed, naming, purpose };
  const known = await byKnownValues(sought);
  const spoken = await firstThatFinds(sought, naming.spoken.map(written));
  const rows = await byRow(sought);
  // In a table of records, a name that is alone on the page today is one record's, or will have twins tomorrow.
  const isInRecord = pointed.rowKeys.some(({ column }) => column !== undefined);
  const last = spoken ? undefined : await byPlaceOrMarkup(sought);
  return [...known, ...(isInRecord ? [...rows, spoken] : [spoken, ...rows]), last].flatMap((locator) => locator ?? []);
}
