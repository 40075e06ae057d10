import type { Example } from './example-field.js';
import { asSent } from './input-fields.js';
import type { CreatorCall, Input, Offer, Step, Way, WrittenStep } from './types.js';
import { type Lesson, placing, recordsOf } from './use-lesson.js';

type Collect = Extract<WrittenStep, { do: 'collect' }>;
export type Column = NonNullable<Offer['columns']>[number] & { isWanted: boolean };

/** The answers that turn an offer into steps. */
export interface Plan {
  offer: Offer;
  way: Way;
  /** The input that `way` goes by, if it is a new one. */
  key?: Input;
  /** Of a field's value: `new`, `fixed`, or `{{name}}`. */
  source: string;
  input: Input;
  fixed: Example;
  name: string;
  as: NonNullable<Collect['as']>;
  columns: Column[];
  pressesEnter: boolean;
  /** The click before the first field of a line is what makes a line. */
  isLineMadeByClick: boolean;
  expectedText: string;
  /** Keys that go into the step as they are. */
  extras: Partial<Pick<Collect, 'optional' | 'dialog' | 'writes' | 'date_order' | 'limit' | 'only_new' | 'next'>> & {
    save_as?: string;
  };
}

/** The step that a new one would follow. */
export function previousStep({ draft, place }: Lesson): Step | undefined {
  const records = draft.pages.flatMap(({ steps }) => steps);
  if (place) return records[records.findIndex(({ step }) => step.id === place.id) - 1]?.step;
  const isUnsent = records.at(-1)?.is_write && draft.submissions.length === 0;
  return records.at(isUnsent ? -2 : -1)?.step;
}

/** The loop over a form's lines that a new step would follow, with its input. */
export function openLoop(lesson: Lesson): { loop: Extract<Step, { do: 'each' }>; rows: Input } | undefined {
  const loop = previousStep(lesson);
  const rows = lesson.draft.inputs.find(
    ({ name, type }) => type === 'rows' && loop?.do === 'each' && loop.of === `{{${name}}}`,
  );
  return rows && loop?.do === 'each' ? { loop, rows } : undefined;
}

export function usableOffers(lesson: Lesson, offers: readonly Offer[]): Offer[] {
  const isReplacing = lesson.place?.how === 'replace';
  const lacksAdder = !isReplacing && openLoop(lesson) !== undefined && openLoop(lesson)?.loop.add === undefined;
  return offers.filter(({ use }) => (use !== 'add_line' || lacksAdder) && (use !== 'line' || !isReplacing));
}

export function planFor(lesson: Lesson, offer: Offer): Plan {
  const { draft, place } = lesson;
  const [way = { target: '', words: '' }] = offer.ways;
  const old = recordsOf(draft).find(({ step }) => place?.how === 'replace' && step.id === place.id)?.step;
  const oldSource = draft.inputs.find(({ name }) => old?.do === 'fill' && old.value === `{{${name}}}`);
  const input = offer.input ?? { name: '', type: 'text' };
  const isFixed =
    offer.use === 'tick' ||
    (input.type === 'boolean' && typeof way.target === 'object' && way.target.row !== undefined);
  return {
    offer,
    way,
    key: way.input,
    source: (oldSource && `{{${oldSource.name}}}`) ?? (isFixed ? 'fixed' : 'new'),
    input,
    fixed: input.example,
    name: (old && 'name' in old ? old.name : offer.name) ?? '',
    as: offer.as === 'date' || offer.as === 'number' ? offer.as : 'text',
    columns: offer.columns?.map((column) => ({ ...column, isWanted: true })) ?? [],
    pressesEnter: offer.isSearch ?? false,
    isLineMadeByClick: offer.isOnlyLine ?? false,
    expectedText: '',
    extras: {},
  };
}

function targetOf({ way: { target }, key }: Plan): Way['target'] {
  return key && typeof target === 'object' ? { ...target, row: `{{${key.name}}}` } : target;
}

function fillsOf(plan: Plan, prefix = ''): WrittenStep[] {
  const { source, input, fixed = '', extras, pressesEnter } = plan;
  const value = { new: `{{${prefix}${input.name}}}`, fixed: fixed as string | boolean | string[] }[source] ?? source;
  const fill: WrittenStep = { ...extras, do: 'fill', target: targetOf(plan), value };
  return pressesEnter ? [fill, { do: 'press', key: 'Enter', writes: extras.writes }] : [fill];
}

function stepsOf(plan: Plan): WrittenStep[] {
  const { offer, name, extras, expectedText } = plan;
  const { use } = offer;
  const target = targetOf(plan);
  const columns = plan.columns.filter(({ isWanted }) => isWanted).map(({ find, name, as }) => ({ find, name, as }));
  if (use === 'fill' || use === 'tick') return fillsOf(plan);
  if (use === 'submit')
    return [{ ...extras, do: use, target, expect: expectedText ? { text: expectedText } : undefined }];
  if (use === 'download') return [{ ...extras, do: use, target, name }];
  if (use === 'value')
    return [{ ...extras, do: 'collect', target, name, as: plan.as === 'text' ? undefined : plan.as }];
  if (use === 'list' || use === 'table')
    return [{ ...extras, do: 'collect', target, name, as: use, columns: columns.length > 0 ? columns : undefined }];
  return [{ ...extras, do: use === 'hover' ? use : 'click', target }];
}

/** A field of a line joins the loop that is there, or begins one. */
function lineCall(lesson: Lesson, plan: Plan): Omit<CreatorCall, 'action'> {
  const open = openLoop(lesson);
  if (open && plan.offer.use === 'add_line')
    return { step_id: open.loop.id, steps: [{ ...open.loop, add: plan.way.target }] };
  const steps = [...(open?.loop.steps ?? []), ...fillsOf(plan, 'item.')];
  const inputs = [...(open?.rows.inputs ?? []), ...(plan.source === 'new' ? [asSent(plan.input)] : [])];
  if (open)
    return {
      step_id: open.loop.id,
      steps: [{ ...open.loop, steps }],
      inputs: [{ ...open.rows, inputs, example: undefined }],
    };
  const previous = previousStep(lesson);
  const adder = plan.isLineMadeByClick && previous?.do === 'click' ? previous : undefined;
  return {
    ...(adder ? { step_id: adder.id } : placing(lesson.place)),
    steps: [{ do: 'each', of: `{{${plan.name}}}`, add: adder?.target, steps }],
    inputs: [{ name: plan.name, type: 'rows', description: 'One for each line of the form', inputs }],
  };
}

export function callFor(lesson: Lesson, plan: Plan): CreatorCall {
  const { offer, key, source, input } = plan;
  if (offer.use === 'line' || offer.use === 'add_line') return { action: 'add_steps', ...lineCall(lesson, plan) };
  const inputs = [key ?? [], offer.input && source === 'new' ? asSent(input) : []].flat();
  return { action: 'add_steps', steps: stepsOf(plan), inputs, ...placing(lesson.place) };
}
