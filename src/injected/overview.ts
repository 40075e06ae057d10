import { bare, clip, unique } from '../base/text.js';
import { gist } from '../decide/meaning.js';
import type { Target } from '../definition/target.js';
import type { Field } from './field.js';
import { type FieldState, publicReading, stateOf } from './field-state.js';
import { fieldsAmong, withoutMembers } from './fields.js';
import { find } from './find.js';
import { pairsAmong } from './labelled-values.js';
import { openDialog } from './layers.js';
import { type TableOverview, tablesInOverview } from './lists/overview.js';
import { bestName, namesOfPressable } from './names.js';
import { noticesOn } from './notices.js';
import { heldBy } from './references.js';
import { BUTTONS, formOf, PRESSABLE } from './roles.js';
import { headingAbove } from './sections.js';
import { mainHeading } from './snapshot.js';
import { headingOver, headingsOf, RECORDS, TABLE_ROWS, TABLES } from './tables.js';
import { closest, descendants, isVisible } from './tree.js';

export interface FieldOverview extends FieldState {
  /** A target that finds this field and no other. */
  target?: Target;
  inMainForm: boolean;
  /** It is one of the first line of a grid, which has this many lines. */
  lines?: number;
}

export interface Overview {
  url: string;
  title: string;
  heading: string;
  /** A modal dialog is open, and only it is described. */
  isInDialog: boolean;
  messages: string[];
  fields: FieldOverview[];
  buttons: string[];
  /** The button that most likely sends the main form. */
  submit?: string;
  links: string[];
  tables: TableOverview[];
  values: [label: string, value: string][];
}

const MOST_FIELDS = 60;

function targetOf(field: Field): Target | undefined {
  const label = bestName(field.names);
  const heading = headingAbove(field.face);
  const matches = (query: { find: string; within?: string }): (Element | undefined)[] =>
    find({ purpose: 'field', isRecord: false, ...query }).matches.map(({ ref }) => heldBy(ref).field?.control);
  const queries = [
    { find: label },
    { find: label, within: heading },
    ...field.names.codes.map((code) => ({ find: code })),
  ];
  const sure = queries.find(
    (query) => query.find && matches(query).length === 1 && matches(query)[0] === field.control,
  );
  if (sure) return 'within' in sure ? sure : sure.find;
  const nth = label ? matches({ find: label }).indexOf(field.control) + 1 : 0;
  return nth > 0 ? { find: label, nth } : undefined;
}

function mainFormOf(fields: readonly Field[]): HTMLFormElement | undefined {
  const forms = fields.map((field) => formOf(field.members[0]?.control ?? field.control));
  const weight = (form: HTMLFormElement | undefined): number =>
    forms.filter((other) => other === form).length + (form?.getAttribute('method')?.toLowerCase() === 'post' ? 1.5 : 0);
  return unique(forms).sort((first, second) => weight(second) - weight(first))[0];
}

function submitOf(buttons: readonly Element[], form: HTMLFormElement | undefined): Element | undefined {
  const inForm = buttons.filter((button) => formOf(button) === form);
  // A dialog keeps its buttons in a footer, outside its form.
  const own = inForm.length > 0 ? inForm : buttons.filter((button) => !formOf(button));
  const says = (pattern: RegExp) => (button: Element) => pattern.test(bestName(namesOfPressable(button)));
  const harmless = own.filter((button) => !says(/cancel|delete|remove|reset|back|preview/i)(button));
  const declared = harmless.filter((button) => formOf(button) && 'type' in button && button.type === 'submit');
  return (
    declared.find(says(/^(save|submit|send)$/i)) ??
    declared[0] ??
    harmless.find(says(/^(save|submit|send|create|add|ok)\b/i))
  );
}

/** The tick boxes of a list's rows are reached through `row`, and are not one field. */
export function isRowSelector({ members, type, control }: Field): boolean {
  const table = closest(control, TABLES);
  if (type === 'checkbox' && table && !formOf(control) && headingsOf(table).length > 0) return true;
  const rows = new Set(members.map(({ control }) => closest(control, TABLE_ROWS)));
  return rows.size > 1 && !rows.has(undefined);
}

/** The lines of a form's largest grid: rows that have the same fields under the same names. */
function gridAmong(fields: readonly Field[]): Field[][] {
  const rows = new Map<Element, Field[]>();
  for (const field of fields) {
    const row = closest(field.face, RECORDS);
    if (row) rows.set(row, [...(rows.get(row) ?? []), field]);
  }
  const namesIn = (line: readonly Field[]): string => line.map(lastingNameOf).join('\n');
  const lines = [...rows.values()].filter((line) => line.length > 1);
  const grids = lines.map((line) => lines.filter((other) => namesIn(other) === namesIn(line)));
  return grids.filter((grid) => grid.length > 1).sort((first, second) => second.length - first.length)[0] ?? [];
}

/** "Mon 12 Jan" is called "Mon", which it still is next week. */
export function lastingNameOf({ names, face }: Field): string {
  const name = bare(headingOver(face) ?? bestName(names));
  const [word = ''] = name.match(/\p{L}+/u) ?? [];
  return gist(word) === gist(name) ? word : name;
}

/** What a person could use on the page. */
export function overview(): Overview {
  const pool = descendants(openDialog() ?? document.body ?? document);
  const all = withoutMembers(fieldsAmong(pool));
  const named = all.filter((field) => !isRowSelector(field) && bestName(field.names));
  const grid = gridAmong(named);
  const repeats = grid.slice(1).flat();
  const fields = named.filter((field) => !repeats.includes(field)).slice(0, MOST_FIELDS);
  const isInGrid = (field: Field): boolean => grid[0]?.includes(field) ?? false;
  const form = mainFormOf(fields);
  const pressables = pool.filter((element) => element.matches(PRESSABLE) && isVisible(element));
  const buttons = pressables.filter((element) => element.matches(BUTTONS));
  const isInRecord = (link: Element): boolean => (closest(link, TABLES)?.querySelectorAll(TABLE_ROWS).length ?? 0) > 12;
  const links = pressables.filter((element) => !element.matches(BUTTONS) && !isInRecord(element));
  const names = (elements: Element[]): string[] =>
    unique(elements.map((element) => clip(bestName(namesOfPressable(element)), 80)).filter(Boolean));
  const submit = submitOf(buttons, form);
  return {
    url: location.href,
    title: document.title,
    heading: mainHeading(),
    isInDialog: openDialog() !== undefined,
    messages: noticesOn(all)
      .filter(({ tone }) => tone !== 'plain')
      .map(({ text, field }) => (field ? `${field.label}: ${text}` : text)),
    fields: fields.map((field) => ({
      ...stateOf(field),
      value: publicReading(field),
      target: isInGrid(field) ? lastingNameOf(field) : targetOf(field),
      lines: isInGrid(field) ? grid.length : undefined,
      inMainForm: formOf(field.members[0]?.control ?? field.control) === form,
    })),
    buttons: names(buttons),
    submit: submit && names([submit])[0],
    links: names(links),
    tables: tablesInOverview(),
    values: pairsAmong(pool).slice(0, 100),
  };
}
