import { caseless } from '../../base/text.js';
import type { Input } from '../../definition/inputs.js';
import type { StepOf, WrittenStep } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Aim, Mark, Press, Touch } from '../../injected/recorder/reports.js';
import { namer, proposeColumns, typeOfSample } from '../guided/proposal.js';
import { type Contract, inputOf } from './contract.js';
import { lessonOf } from './recipe.js';
import { isOf, type UserAction } from './user-actions.js';
import { isSearching, postsOf } from './writes.js';

export type Shown = Pick<StepOf<'fill'>, 'target' | 'recipe'>;

export interface Demonstrated {
  contract: Contract;
  actions: readonly UserAction[];
  writes: ReadonlySet<UserAction>;
  /** For each `fill`, how the person did it, in case that WBT cannot by itself. */
  recipes: Map<WrittenStep, Shown>;
}

const SAYS_ADD = /^\P{L}*$|\b(add|new|another|more|insert|hinzu|neue|ajout|añad|agreg)/iu;

function aimOf({ event }: UserAction): Aim | undefined {
  if (event.type === 'mark') return event.value;
  return 'aim' in event ? event.aim : undefined;
}

/** The texts by which records were picked after an action, up to the next write. */
function picksAfter({ actions, writes }: Demonstrated, action: UserAction): Aim['rows'] {
  const later = actions.slice(actions.indexOf(action) + 1);
  const end = later.findIndex((other) => writes.has(other));
  return later.slice(0, end < 0 ? undefined : end + 1).flatMap((other) => {
    const aim = aimOf(other);
    const link = isOf(other, 'press') && aim?.target ? [{ text: aim.label, target: aim.target }] : [];
    return [...(aim?.rows ?? []), ...link];
  });
}

/** A search may be for a part of a name. The input is the whole of it, as the record that was then picked has it. */
function soughtRecord(demonstrated: Demonstrated, action: UserAction<Touch>, typed: string): string | undefined {
  const next = demonstrated.actions[demonstrated.actions.indexOf(action) + 1];
  const searches =
    action.event.isSearch ||
    action.event.field.isSearch ||
    (next && (isSearching(next) || !demonstrated.writes.has(next)));
  const picks = searches && action.event.field.type === 'text_box' && typed ? picksAfter(demonstrated, action) : [];
  const pick =
    picks.find(({ text }) => caseless(text) === caseless(typed)) ??
    picks.find(({ text }) => action.event.isSearch && caseless(text).includes(caseless(typed)));
  return pick && demonstrated.contract.identity(pick.column ?? 'Name', pick.text);
}

function valueFor(demonstrated: Demonstrated, action: UserAction<Touch>): string | boolean {
  const { contract } = demonstrated;
  const { aim, field, isSearch } = action.event;
  const after = action.readings[0]?.field ?? field;
  // Ticking a row picks it, and an emptied field is meant to be empty.
  if ((typeof after.value === 'boolean' && aim.rows.length > 0) || after.value === '') return after.value;
  const record = typeof after.value === 'string' ? soughtRecord(demonstrated, action, after.value) : undefined;
  if (record) return record;
  const label = aim.label || (isSearch ? 'Search' : 'Field');
  const input = inputOf(contract.freeName(label), label, field, after);
  return contract.add(isSearch ? { ...input, required: undefined } : input);
}

function collecting({ contract }: Demonstrated, { value, list, text }: Mark, heading: string): WrittenStep[] {
  const isOfOneRecord = value?.rows.some((row) => contract.referenceTo(row.text));
  const isInTable = value?.rows.some(({ column }) => column !== undefined);
  if (list && !isOfOneRecord && (isInTable || !value?.isLabelled)) {
    const columns = proposeColumns(list.columns).map(({ find, name, as }) => ({ find: asLiteral(find), name, as }));
    const target = asLiteral(list.target);
    if (columns.length === 0) return [{ do: 'collect', name: contract.freeName('items'), target, as: 'list' }];
    return [{ do: 'collect', name: contract.freeName('rows'), target, as: 'table', columns }];
  }
  if (!value) return [];
  const name = contract.freeName(value.label || heading || 'value');
  return [{ do: 'collect', name, target: contract.targetOf(value), as: typeOfSample(text) }];
}

function pressing({ contract, writes }: Demonstrated, action: UserAction<Press>): WrittenStep[] {
  const { aim, hover, leadsToFile, dismissal } = action.event;
  const when = dismissal?.consentTo === undefined ? undefined : { text: asLiteral(dismissal.consentTo) };
  const hovering: WrittenStep[] = hover ? [{ do: 'hover', target: contract.targetOf(hover) }] : [];
  const common = { target: contract.targetOf(aim), dialog: action.dialog, when };
  if (writes.has(action) && !action.hasDownloaded) return [...hovering, { do: 'submit', ...common }];
  const posting = { writes: postsOf(action).some(({ isDocument }) => isDocument) ? writes.has(action) : undefined };
  if (!action.hasDownloaded && !leadsToFile) return [...hovering, { do: 'click', ...common, ...posting }];
  return [...hovering, { do: 'download', name: contract.freeName(aim.label || 'file'), ...common, ...posting }];
}

function filling(
  demonstrated: Demonstrated,
  action: UserAction<Touch>,
  posting: Pick<WrittenStep, 'dialog' | 'writes'>,
): WrittenStep {
  const { contract, recipes } = demonstrated;
  const step: WrittenStep = {
    do: 'fill',
    target: contract.targetOf(action.event.aim),
    value: valueFor(demonstrated, action),
    ...posting,
  };
  const lesson = action.showing && lessonOf(action.showing.report, typeof action.event.field.value === 'boolean');
  const isSameRecord = lesson?.aim.rows.length === action.event.aim.rows.length;
  if (lesson && isSameRecord && (lesson.aim.target || lesson.aim.rows.length > 0))
    recipes.set(step, { target: contract.targetOf(lesson.aim), recipe: lesson.recipe });
  return step;
}

export function stepsOfAction(demonstrated: Demonstrated, action: UserAction): WrittenStep[] {
  const { contract, writes } = demonstrated;
  const posts = postsOf(action).some(({ isDocument }) => isDocument);
  const posting = { dialog: action.dialog, writes: writes.has(action) || (posts ? false : undefined) };
  if (isOf(action, 'arrival'))
    return [{ do: 'navigate', url: contract.addressOf(action.event.url, true, picksAfter(demonstrated, action)) }];
  if (isOf(action, 'press')) return pressing(demonstrated, action);
  if (isOf(action, 'mark')) return collecting(demonstrated, action.event, action.before?.heading ?? '');
  if (isOf(action, 'touch')) return [filling(demonstrated, action, posting)];
  if (!isOf(action, 'enter')) return [];
  if (writes.has(action)) return [{ do: 'submit', key: action.event.key, dialog: action.dialog }];
  return [{ do: 'press', key: action.event.key, ...posting }];
}

/** The actions that filled a form's repeated lines and made them, if there are any on this action's page. */
export function lineActions({ actions }: Demonstrated, action: UserAction): UserAction[] {
  const touches = actions.filter((other) => isOf(other, 'touch')).filter(({ address }) => address === action.address);
  // A loop fills blank lines. One that had values is a record, and its fields are steps of their own.
  const isInNewLine = ({ event: { line } }: UserAction<Touch>): boolean =>
    touches.some(({ event }) => event.line?.isBlank && event.line.index === line?.index);
  const fills: UserAction[] = touches.filter(isInNewLine);
  const isAdder = (other: UserAction): boolean =>
    isOf(other, 'press') && SAYS_ADD.test(other.event.aim.label) && fills.some(({ shownBy }) => shownBy === other);
  const adders = actions.filter(isAdder);
  const areRepeated =
    adders.length > 0 || fills.some((fill) => isOf(fill, 'touch') && (fill.event.line?.count ?? 0) > 1);
  return areRepeated ? actions.filter((other) => fills.includes(other) || adders.includes(other)) : [];
}

export function loopOver({ contract }: Demonstrated, group: readonly UserAction[]): WrittenStep {
  const nameFor = namer();
  const inputs = new Map<string, Input>();
  const rows = new Map<number, Record<string, unknown>>();
  for (const action of group) {
    if (!isOf(action, 'touch') || !action.event.line) continue;
    const { find, index } = action.event.line;
    const { field } = action.event;
    const input = inputOf(inputs.get(find)?.name ?? nameFor(find), find, field, action.readings[0]?.field ?? field);
    inputs.set(find, inputs.get(find) ?? input);
    rows.set(index, { ...rows.get(index), [input.name]: input.example });
  }
  const adder = group.find((action) => isOf(action, 'press'));
  const example = [...rows.values()];
  const inner = [...inputs.values()].map((input) =>
    example.every((row) => input.name in row) ? input : { ...input, required: false },
  );
  const name = contract.freeName('lines');
  return {
    do: 'each',
    of: contract.add({ name, type: 'rows', description: 'One for each line of the form', inputs: inner, example }),
    add: isOf(adder, 'press') ? contract.targetOf(adder.event.aim) : undefined,
    steps: [...inputs].map(([find, input]) => ({
      do: 'fill',
      target: asLiteral(find),
      value: `{{item.${input.name}}}`,
    })),
  };
}
