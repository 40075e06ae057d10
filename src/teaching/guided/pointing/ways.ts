import type { Frame } from '../../../browser/frame.js';
import { type Input, isPlain, valueAsText } from '../../../definition/inputs.js';
import { type LongTarget, longForm, type Target, targetInWords } from '../../../definition/target.js';
import { asLiteral } from '../../../definition/template.js';
import type { Execution } from '../../../engine/execution.js';
import { type Located, search } from '../../../engine/locate.js';
import type { Purpose } from '../../../injected/candidates.js';
import type { Naming, RowKey } from '../../../injected/naming.js';

/** One target that finds what was pointed at, and nothing else. */
export interface Way {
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

interface Aim extends Pointed {
  naming: Naming;
  purpose: Purpose;
}

const MOST_OTHER_KEYS = 2;
const MOST_PLACES = 6;

/** The page's words stay words, and a target with only `find` is written as that text. */
function written({ find, within, ...rest }: LongTarget): Target {
  const long = Object.entries({ find: find && asLiteral(find), within: within && asLiteral(within), ...rest });
  const target: LongTarget = Object.fromEntries(long.filter(([, value]) => value !== undefined));
  return target.find && Object.keys(target).length === 1 ? target.find : target;
}

async function isPointed({ frame, naming, purpose }: Aim, match: Located): Promise<boolean> {
  return match.frame === frame && frame.call('isSameThing', naming.ref, match.ref, purpose !== 'value');
}

async function tried(aim: Aim, target: Target): Promise<Way | undefined> {
  const { matches, rows } = await search(aim.execution, target, aim.purpose);
  const [only, twin] = matches;
  if (!only || twin || rows.length > 1 || !(await isPointed(aim, only))) return undefined;
  return { target, words: targetInWords(target), sample: valueAsText(only.value) };
}

async function firstThatFinds(aim: Aim, targets: readonly Target[]): Promise<Way | undefined> {
  for (const target of targets) {
    const way = await tried(aim, target);
    if (way) return way;
  }
  return undefined;
}

/** The target with the number that the element has among its matches. */
async function counted(aim: Aim, target: Target): Promise<Way | undefined> {
  const { matches } = await search(aim.execution, target, aim.purpose);
  const own = matches.filter(({ frame }) => frame === aim.frame);
  const index = (await Promise.all(own.map((match) => isPointed(aim, match)))).indexOf(true);
  // Twins that the finder takes as one are counted one by one.
  const places = Array.from({ length: index < 0 ? 0 : MOST_PLACES }, (_, more) => index + 1 + more);
  return firstThatFinds(
    aim,
    places.map((nth) => ({ ...longForm(target), nth })),
  );
}

async function inRow(aim: Aim, { text, column }: RowKey, row = asLiteral(text)): Promise<Way | undefined> {
  const place = { row, column: column && asLiteral(column) };
  const targets = aim.naming.inRow.map((target) => written({ ...target, ...place }));
  const byRole = targets.find((target) => longForm(target).role);
  return (await firstThatFinds(aim, targets)) ?? (byRole ? counted(aim, byRole) : undefined);
}

/** The inputs and collected values that are this very text now. */
function namesOfValue({ values }: Execution, text: string): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    isPlain(value) && valueAsText(value) === text ? [name] : [],
  );
}

function byNewInput(aim: Aim, text: string, label: string): { aim: Aim; input: Input; reference: string } {
  const input: Input = { name: aim.freeName(label), type: 'text', description: label, identity: true, example: text };
  const execution = { ...aim.execution, values: { ...aim.execution.values, [input.name]: text } };
  return { aim: { ...aim, execution }, input, reference: `{{${input.name}}}` };
}

async function byKnownValues(aim: Aim): Promise<(Way | undefined)[]> {
  const { execution, rowKeys, naming, purpose } = aim;
  const rows = rowKeys.flatMap((key) =>
    namesOfValue(execution, key.text).map((name) => inRow(aim, key, `{{${name}}}`)),
  );
  const own = purpose === 'click' && rows.length === 0 ? namesOfValue(execution, naming.label) : [];
  return Promise.all([...rows, ...own.map((name) => tried(aim, `{{${name}}}`))]);
}

async function byRow(aim: Aim): Promise<(Way | undefined)[]> {
  const ways: (Way | undefined)[] = [];
  for (const key of aim.rowKeys.slice(0, MOST_OTHER_KEYS)) {
    const fixed = await inRow(aim, key);
    ways.push(fixed);
    if (!fixed || namesOfValue(aim.execution, key.text).length > 0) continue;
    const { aim: varied, input, reference } = byNewInput(aim, key.text, key.column ?? 'Record');
    const way = await tried(varied, { ...longForm(fixed.target), row: reference });
    ways.push(way && { ...way, input });
  }
  return ways;
}

/** The name by which a loop finds the field in each line of its form, and how many lines there are now. */
export async function wayInLines(
  pointed: Pointed,
  naming: Naming,
  find: string,
): Promise<{ way: Way; lines: number } | undefined> {
  const fields = [{ find }];
  const lines = await pointed.frame.call('linesOfForm', fields, undefined);
  for (const index of lines.keys()) {
    const execution = { ...pointed.execution, line: { fields, index } };
    const way = await tried({ ...pointed, execution, naming, purpose: 'field' }, asLiteral(find));
    if (way) return { way, lines: lines.length };
  }
  return undefined;
}

async function byPlaceOrMarkup(aim: Aim): Promise<Way | undefined> {
  const { spoken, technical } = aim.naming;
  const [label] = spoken.map(written);
  return (label && (await counted(aim, label))) || firstThatFinds(aim, technical.map(written));
}

/** Each has been tried with the finder that runs use. The likeliest comes first. */
export async function waysTo(pointed: Pointed, naming: Naming, purpose: Purpose): Promise<Way[]> {
  const aim = { ...pointed, naming, purpose };
  const known = await byKnownValues(aim);
  const spoken = await firstThatFinds(aim, naming.spoken.map(written));
  const rows = await byRow(aim);
  // In a table of records, a name that is alone on the page today is one record's, or will have twins tomorrow.
  const isInRecord = pointed.rowKeys.some(({ column }) => column !== undefined);
  const ways = [...known, ...(isInRecord ? [...rows, spoken] : [spoken, ...rows])].flatMap((way) => way ?? []);
  const last = spoken ? undefined : await byPlaceOrMarkup(aim);
  return last ? [...ways, last] : ways;
}
