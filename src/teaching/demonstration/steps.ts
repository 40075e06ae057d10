import { caseless } from '../../base/text.js';
import type { Input } from '../../definition/inputs.js';
import type { WrittenStep } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Aim, Mark, Press, Touch } from '../../injected/recorder/reports.js';
import { namer, typeOfSample } from '../guided/proposal.js';
import { type Contract, inputOf } from './contract.js';
import { type Deed, isOf } from './deeds.js';
import { isSearching, postsOf } from './writes.js';

export interface Scene {
  contract: Contract;
  deeds: readonly Deed[];
  writes: ReadonlySet<Deed>;
}

const SAYS_ADD = /^\P{L}*$|\b(add|new|another|more|insert|hinzu|neue|ajout|añad|agreg)/iu;

function aimOf({ act }: Deed): Aim | undefined {
  if (act.type === 'mark') return act.value;
  return 'aim' in act ? act.aim : undefined;
}

/** The texts by which records were picked after a deed, up to the next write. */
function picksAfter({ deeds, writes }: Scene, deed: Deed): Aim['rows'] {
  const later = deeds.slice(deeds.indexOf(deed) + 1);
  const end = later.findIndex((other) => writes.has(other));
  return later.slice(0, end < 0 ? undefined : end + 1).flatMap((other) => {
    const aim = aimOf(other);
    const link = isOf(other, 'press') && aim?.target ? [{ text: aim.label, target: aim.target }] : [];
    return [...(aim?.rows ?? []), ...link];
  });
}

/** A search may be for a part of a name. The input is the whole of it, as the record that was then picked has it. */
function soughtRecord(scene: Scene, deed: Deed<Touch>, typed: string): string | undefined {
  const next = scene.deeds[scene.deeds.indexOf(deed) + 1];
  const searches =
    deed.act.isSearch || deed.act.field.isSearch || (next && (isSearching(next) || !scene.writes.has(next)));
  const picks = searches && deed.act.field.type === 'text_box' && typed ? picksAfter(scene, deed) : [];
  const pick =
    picks.find(({ text }) => caseless(text) === caseless(typed)) ??
    picks.find(({ text }) => deed.act.isSearch && caseless(text).includes(caseless(typed)));
  return pick && scene.contract.identity(pick.column ?? 'Name', pick.text);
}

function valueFor(scene: Scene, deed: Deed<Touch>): string | boolean {
  const { contract } = scene;
  const { aim, field, isSearch } = deed.act;
  const after = deed.readings[0]?.field ?? field;
  // Ticking a row picks it, and an emptied field is meant to be empty.
  if ((typeof after.value === 'boolean' && aim.rows.length > 0) || after.value === '') return after.value;
  const record = typeof after.value === 'string' ? soughtRecord(scene, deed, after.value) : undefined;
  if (record) return record;
  const label = aim.label || (isSearch ? 'Search' : 'Field');
  const input = inputOf(contract.freeName(label), label, field, after);
  return contract.add(isSearch ? { ...input, required: undefined } : input);
}

function collecting({ contract }: Scene, { value, list, text }: Mark, heading: string): WrittenStep[] {
  const isOfOneRecord = value?.rows.some((row) => contract.referenceTo(row.text));
  const isInTable = value?.rows.some(({ column }) => column !== undefined);
  if (list && !isOfOneRecord && (isInTable || !value?.isLabelled)) {
    const keyFor = namer({ inputs: [], pages: [] });
    const columns = list.columns.map(({ find, sample }) => ({
      find: asLiteral(find),
      name: keyFor(find),
      as: typeOfSample(sample),
    }));
    const step = {
      do: 'collect',
      name: contract.freeName(columns.length > 0 ? 'rows' : 'items'),
      target: asLiteral(list.target),
    } as const;
    return [columns.length > 0 ? { ...step, as: 'table', columns } : { ...step, as: 'list' }];
  }
  if (!value) return [];
  const name = contract.freeName(value.label || heading || 'value');
  return [{ do: 'collect', name, target: contract.targetOf(value), as: typeOfSample(text) }];
}

function pressing({ contract, writes }: Scene, deed: Deed<Press>): WrittenStep[] {
  const { aim, hover, leadsToFile, dismissal } = deed.act;
  const when = dismissal?.consentTo === undefined ? undefined : { text: asLiteral(dismissal.consentTo) };
  const hovering: WrittenStep[] = hover ? [{ do: 'hover', target: contract.targetOf(hover) }] : [];
  const common = { target: contract.targetOf(aim), dialog: deed.dialog, when };
  if (writes.has(deed) && !deed.hasDownloaded) return [...hovering, { do: 'submit', ...common }];
  const posting = { writes: postsOf(deed).some(({ isDocument }) => isDocument) ? writes.has(deed) : undefined };
  if (!deed.hasDownloaded && !leadsToFile) return [...hovering, { do: 'click', ...common, ...posting }];
  return [...hovering, { do: 'download', name: contract.freeName(aim.label || 'file'), ...common, ...posting }];
}

export function stepsOfDeed(scene: Scene, deed: Deed): WrittenStep[] {
  const { contract, writes } = scene;
  const posts = postsOf(deed).some(({ isDocument }) => isDocument);
  const posting = { dialog: deed.dialog, writes: writes.has(deed) || (posts ? false : undefined) };
  if (isOf(deed, 'arrival'))
    return [{ do: 'navigate', url: contract.addressOf(deed.act.url, true, picksAfter(scene, deed)) }];
  if (isOf(deed, 'press')) return pressing(scene, deed);
  if (isOf(deed, 'mark')) return collecting(scene, deed.act, deed.before?.heading ?? '');
  if (isOf(deed, 'touch'))
    return [{ do: 'fill', target: contract.targetOf(deed.act.aim), value: valueFor(scene, deed), ...posting }];
  if (!isOf(deed, 'enter')) return [];
  return [
    writes.has(deed)
      ? { do: 'submit', key: deed.act.key, dialog: deed.dialog }
      : { do: 'press', key: deed.act.key, ...posting },
  ];
}

/** The deeds that filled a form's repeated lines and made them, if there are any on this deed's page. */
export function lineDeeds({ deeds }: Scene, deed: Deed): Deed[] {
  const touches = deeds.filter((other) => isOf(other, 'touch')).filter(({ address }) => address === deed.address);
  // A loop fills blank lines. One that had values is a record, and its fields are steps of their own.
  const isInNewLine = ({ act: { line } }: Deed<Touch>): boolean =>
    touches.some(({ act }) => act.line?.isBlank && act.line.index === line?.index);
  const fills: Deed[] = touches.filter(isInNewLine);
  const isAdder = (other: Deed): boolean =>
    isOf(other, 'press') && SAYS_ADD.test(other.act.aim.label) && fills.some(({ shownBy }) => shownBy === other);
  const adders = deeds.filter(isAdder);
  const areRepeated = adders.length > 0 || fills.some((fill) => isOf(fill, 'touch') && (fill.act.line?.count ?? 0) > 1);
  return areRepeated ? deeds.filter((other) => fills.includes(other) || adders.includes(other)) : [];
}

export function loopOver({ contract }: Scene, group: readonly Deed[]): WrittenStep {
  const nameFor = namer({ inputs: [], pages: [] });
  const inputs = new Map<string, Input>();
  const rows = new Map<number, Record<string, unknown>>();
  for (const deed of group) {
    if (!isOf(deed, 'touch') || !deed.act.line) continue;
    const { find, index } = deed.act.line;
    const input = inputOf(
      inputs.get(find)?.name ?? nameFor(find),
      find,
      deed.act.field,
      deed.readings[0]?.field ?? deed.act.field,
    );
    inputs.set(find, inputs.get(find) ?? input);
    rows.set(index, { ...rows.get(index), [input.name]: input.example });
  }
  const adder = group.find((deed) => isOf(deed, 'press'));
  const example = [...rows.values()];
  const inner = [...inputs.values()].map((input) =>
    example.every((row) => input.name in row) ? input : { ...input, required: false },
  );
  const name = contract.freeName('lines');
  return {
    do: 'each',
    of: contract.add({ name, type: 'rows', description: 'One for each line of the form', inputs: inner, example }),
    add: isOf(adder, 'press') ? contract.targetOf(adder.act.aim) : undefined,
    steps: [...inputs].map(([find, input]) => ({
      do: 'fill',
      target: asLiteral(find),
      value: `{{item.${input.name}}}`,
    })),
  };
}
