import { quote } from '../../../base/text.js';
import type { CellType } from '../../../definition/columns.js';
import type { Definition } from '../../../definition/definition.js';
import type { Input } from '../../../definition/inputs.js';
import { nameFrom } from '../../../definition/names.js';
import { targetInWords } from '../../../definition/target.js';
import { asLiteral } from '../../../definition/template.js';
import { survey } from '../../../engine/frames.js';
import { queryOf } from '../../../engine/locate.js';
import type { FieldState } from '../../../injected/field-state.js';
import type { ListNaming } from '../../../injected/lists/naming.js';
import type { Naming, Namings } from '../../../injected/suggest-names.js';
import { type ColumnOffer, choicesOf, inputFor, proposeColumns, typeOfSample } from '../proposal.js';
import { type Locator, locatorInLines, locatorsOf, type Pointed } from './locators.js';

/** `fill` sets a field, or a group of tick boxes as a whole; `tick` sets one box of such a group. */
export type Use =
  'fill' | 'tick' | 'line' | 'add_line' | 'click' | 'hover' | 'submit' | 'download' | 'value' | 'list' | 'table';

/** One kind of step that can be made of what was pointed at. */
export interface Offer {
  use: Use;
  ways: Locator[];
  /** For what is collected or downloaded. */
  name?: string;
  as?: CellType;
  input?: Input;
  /** All that the field offers now; an input keeps only a short list. */
  options?: string[];
  isSearch?: boolean;
  /** The form has no other line, so something must make them. */
  isOnlyLine?: boolean;
  columns?: ColumnOffer[];
}

const MOST_OPTIONS = 500;
export const SAYS_SAVE =
  /^(save|submit|send|create|confirm|publish|post|update|delete|remove|approve|place|pay|book|speichern|senden|enregistrer|envoyer|guardar|enviar)\b/i;

/** A field that the owner points at is meant to be filled, whether or not the site requires it. */
function inputOffer(field: FieldState, name: string, label: string): Pick<Offer, 'input' | 'options'> {
  const isShown =
    typeof field.value === 'string' &&
    field.value !== '' &&
    field.type !== 'date' &&
    !['listbox', 'place'].includes(field.mechanism);
  const input: Input = {
    ...inputFor(field, name, label),
    required: undefined,
    example: isShown ? field.value : undefined,
  };
  return {
    input: field.mechanism === 'tick' ? { ...input, type: 'boolean', example: true } : input,
    options: choicesOf(field).slice(0, MOST_OPTIONS),
  };
}

async function fieldOffer(pointed: Pointed, use: Use, naming: Naming): Promise<Offer[]> {
  const { field, label } = naming;
  if (!field || field.locked) return [];
  return [
    {
      use,
      ways: await locatorsOf(pointed, naming, 'field'),
      ...inputOffer(field, pointed.freeName(label), label),
      isSearch: field.type === 'text_box' && (await pointed.frame.call('isSearchBox', naming.ref)),
    },
  ];
}

async function lineOffer(pointed: Pointed, { own, inLines }: Namings): Promise<Offer[]> {
  const found = inLines && own.field && !own.field.locked ? await locatorInLines(pointed, own, inLines) : undefined;
  if (!found || !inLines || !own.field) return [];
  return [
    {
      use: 'line',
      ways: [found.locator],
      name: pointed.freeName('lines'),
      ...inputOffer(own.field, nameFrom(inLines) || 'field', inLines),
      isOnlyLine: found.lines === 1,
    },
  ];
}

async function valueOffer(pointed: Pointed, naming: Naming | undefined): Promise<Offer[]> {
  if (!naming) return [];
  const ways = await locatorsOf(pointed, naming, 'value');
  return [
    {
      use: 'value',
      ways,
      name: pointed.freeName(naming.label || 'value'),
      as: typeOfSample(ways[0]?.sample ?? ''),
    },
  ];
}

async function listOffer(
  pointed: Pointed,
  { own }: Namings,
  list: ListNaming,
  use: 'list' | 'table',
): Promise<Offer[]> {
  const { execution, frame } = pointed;
  for (const target of list.finds.map(asLiteral)) {
    const { find, css } = queryOf(target, 'value', {});
    const query = { find, css, columns: [], isWhole: use === 'list' && !list.isTable };
    const answers = await survey(execution, (other) =>
      other.call('sampleOfList', query, other === frame ? own.ref : undefined),
    );
    const sample = answers.find(({ answer }) => answer.own)?.answer.own;
    if (!sample || answers.reduce((sum, { answer }) => sum + answer.count, 0) !== 1) continue;
    const all = proposeColumns(sample.columns);
    const columns = use === 'table' ? all : all.filter(({ find }) => list.isTable && find === list.column);
    if (columns.length < (use === 'table' ? 1 : Number(list.isTable))) return [];
    const name = pointed.freeName(use === 'list' ? list.column || 'items' : 'rows');
    const isColumn = all.some(({ find }) => find === target);
    const words = isColumn ? `the table with the column ${quote(target)}` : targetInWords(target);
    return [{ use, ways: [{ target, words }], name, columns }];
  }
  return [];
}

async function pressOffers(pointed: Pointed, namings: Namings, { wbt_type }: Definition): Promise<Offer[]> {
  const { own, kind, leadsToFile } = namings;
  if (kind === 'table') return [];
  const click: Offer = { use: 'click', ways: await locatorsOf(pointed, own, 'click') };
  if (own.field) return [click];
  const download: Offer = { ...click, use: 'download', name: pointed.freeName(own.label || 'file') };
  const rare = (['hover', 'add_line'] as const).map((use) => ({ ...click, use }));
  const plain = leadsToFile ? [download, click, ...rare] : [click, download, ...rare];
  if (wbt_type === 'getting_data') return plain;
  const submit: Offer = { use: 'submit', ways: await locatorsOf(pointed, own, 'submit') };
  const effect = await pointed.frame.call('effectOfClick', own.ref);
  const saves = effect === 'post' || (effect !== 'harmless' && SAYS_SAVE.test(own.label));
  return saves ? [submit, ...plain] : [...plain, submit];
}

/** The likeliest use comes first. One for which the finder knows no way is left out. */
export async function offersFor(pointed: Pointed, namings: Namings, definition: Definition): Promise<Offer[]> {
  const { own, group, value, list, kind } = namings;
  const fields = [
    ...(await fieldOffer(pointed, 'fill', group ?? own)),
    ...(group ? await fieldOffer(pointed, 'tick', own) : []),
  ];
  const lines = await lineOffer(pointed, namings);
  // A row that has words of its own is a record to change, and not a blank line to fill.
  const entries = pointed.rowKeys.length > 0 ? [...fields, ...lines] : [...lines, ...fields];
  const presses = await pressOffers(pointed, namings, definition);
  const lists = list
    ? [...(await listOffer(pointed, namings, list, 'table')), ...(await listOffer(pointed, namings, list, 'list'))]
    : [];
  const data = [...(kind === 'table' ? [] : await valueOffer(pointed, value)), ...lists];
  const isForPressing = kind === 'button' || kind === 'link';
  const asPlace = namings.place ? await fieldOffer(pointed, 'fill', namings.place) : [];
  const others = isForPressing ? [...presses, ...data] : [...entries, ...data, ...presses];
  const offers = kind === 'field' ? [...asPlace, ...others] : [...others, ...asPlace];
  return offers.filter(({ ways }) => ways.length > 0);
}
