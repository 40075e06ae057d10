import { clip } from '../../../base/text.js';
import type { CellType } from '../../../definition/columns.js';
import type { Definition } from '../../../definition/definition.js';
import type { Input } from '../../../definition/inputs.js';
import { targetInWords } from '../../../definition/target.js';
import { survey } from '../../../engine/frames.js';
import { queryOf } from '../../../engine/locate.js';
import type { ListNaming } from '../../../injected/lists/naming.js';
import type { Naming, Namings } from '../../../injected/naming.js';
import { choicesOf, inputFor, namer, typeOfSample } from '../proposal.js';
import { literal, type Pointed, type Way, waysTo } from './ways.js';

/** `fill` sets a field, or a group of tick boxes as a whole; `tick` sets one box of such a group. */
export type Use = 'fill' | 'tick' | 'click' | 'submit' | 'download' | 'value' | 'list' | 'table';

export interface ColumnOffer {
  find: string;
  name: string;
  as?: CellType;
  sample: string;
}

/** One kind of step that can be made of what was pointed at. */
export interface Offer {
  use: Use;
  ways: Way[];
  /** For what is collected or downloaded. */
  name?: string;
  as?: CellType;
  input?: Input;
  /** All that the field offers now; an input keeps only a short list. */
  options?: string[];
  isSearch?: boolean;
  columns?: ColumnOffer[];
}

const MOST_OPTIONS = 500;
const SAYS_SAVE = /^(save|submit|send|create|confirm|publish|post|update|delete|place|pay|book)\b/i;

async function fieldOffer(pointed: Pointed, use: Use, naming: Naming): Promise<Offer[]> {
  const { field, label } = naming;
  if (!field || field.locked) return [];
  const input = inputFor(field, pointed.freeName(label), label);
  const isTick = field.mechanism === 'tick';
  return [
    {
      use,
      ways: await waysTo(pointed, naming, 'field'),
      input: isTick ? { ...input, type: 'boolean', required: undefined, example: true } : { ...input, required: undefined },
      options: choicesOf(field).slice(0, MOST_OPTIONS),
      isSearch: field.isSearch && field.type === 'text_box',
    },
  ];
}

async function valueOffer(pointed: Pointed, naming: Naming | undefined): Promise<Offer[]> {
  if (!naming) return [];
  const ways = await waysTo(pointed, naming, 'value');
  return [{ use: 'value', ways, name: pointed.freeName(naming.label || 'value'), as: typeOfSample(ways[0]?.sample ?? '') }];
}

async function listOffer(pointed: Pointed, { own }: Namings, list: ListNaming, use: 'list' | 'table'): Promise<Offer[]> {
  const { execution, frame } = pointed;
  for (const target of list.finds.map(literal)) {
    const { find, css } = queryOf(target, 'value', {});
    const query = { find, css, columns: [], isWhole: use === 'list' && !list.isTable };
    const answers = await survey(execution, (other) => other.call('sampleOfList', query, other === frame ? own.ref : undefined));
    const sample = answers.find(({ answer }) => answer.own)?.answer.own;
    if (!sample || answers.reduce((sum, { answer }) => sum + answer.count, 0) !== 1) continue;
    const keyFor = namer({ inputs: [], pages: [] });
    const all = sample.columns.map(({ find, sample }) => ({ find, name: keyFor(find), as: typeOfSample(sample), sample: clip(sample, 60) }));
    const columns = use === 'table' ? all : all.filter(({ find }) => list.isTable && find === list.column);
    const isEmpty = columns.length < (use === 'table' ? 1 : Number(list.isTable));
    const name = pointed.freeName((use === 'list' && list.column) || (use === 'list' ? 'items' : 'rows'));
    return isEmpty ? [] : [{ use, ways: [{ target, words: targetInWords(target) }], name, columns }];
  }
  return [];
}

async function pressOffers(pointed: Pointed, namings: Namings, { wbt_type }: Definition): Promise<Offer[]> {
  const { own, kind, leadsToFile } = namings;
  if (kind === 'table') return [];
  const click: Offer = { use: 'click', ways: await waysTo(pointed, own, 'click') };
  if (kind === 'field') return [click];
  const download: Offer = { ...click, use: 'download', name: pointed.freeName(own.label || 'file') };
  const plain = leadsToFile ? [download, click] : [click, download];
  if (wbt_type === 'getting_data') return plain;
  const submit: Offer = { use: 'submit', ways: await waysTo(pointed, own, 'submit') };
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
  const presses = await pressOffers(pointed, namings, definition);
  const lists = list ? [...(await listOffer(pointed, namings, list, 'table')), ...(await listOffer(pointed, namings, list, 'list'))] : [];
  const data = [...(kind === 'table' ? [] : await valueOffer(pointed, value)), ...lists];
  const isForPressing = kind === 'button' || kind === 'link';
  const offers = isForPressing ? [...presses, ...data] : [...fields, ...data, ...presses];
  return offers.filter(({ ways }) => ways.length > 0);
}
