import type { Example } from './example-field.js';
import { asSent } from './input-fields.js';
import type { CreatorCall, Input, Locator, Offer, Step, WrittenStep } from './types.js';
import { type DraftEditor, placing, recordsOf } from './use-draft-editor.js';

type Collect = Extract<WrittenStep, { do: 'collect' }>;
export type Column = NonNullable<Offer['columns']>[number] & { isWanted: boolean };

/** The answers that turn an offer into steps. */
export interface StepForm {
  offer: Offer;
  locator: Locator;
  /** The input that `locator` goes by, if it is a new one. */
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
export function previousStep({ draft, place }: DraftEditor): Step | undefined {
  const records = draft.pages.flatMap(({ steps }) => steps);
  if (place) return records[records.findIndex(({ step }) => step.id === place.id) - 1]?.step;
  const isUnsent = records.at(-1)?.is_write && draft.submissions.length === 0;
  return records.at(isUnsent ? -2 : -1)?.step;
}

/** The loop over a form's lines that a new step would follow, with its input. */
export function openLoop(editor: DraftEditor): { loop: Extract<Step, { do: 'each' }>; rows: Input } | undefined {
  const loop = previousStep(editor);
  const rows = editor.draft.inputs.find(
    ({ name, type }) => type === 'rows' && loop?.do === 'each' && loop.of === `{{${name}}}`,
  );
  const isOfForm = recordsOf(editor.draft).some(({ step, writes_rows }) => step === loop && !writes_rows);
  return rows && isOfForm && loop?.do === 'each' ? { loop, rows } : undefined;
}

export function usableOffers(editor: DraftEditor, offers: readonly Offer[]): Offer[] {
  const isReplacing = editor.place?.how === 'replace';
  const lacksAdder = !isReplacing && openLoop(editor) !== undefined && openLoop(editor)?.loop.add === undefined;
  return offers.filter(({ use }) => (use !== 'add_line' || lacksAdder) && (use !== 'line' || !isReplacing));
}

export function formFor(editor: DraftEditor, offer: Offer): StepForm {
  const { draft, place } = editor;
  const [locator = { target: '', words: '' }] = offer.ways;
  const old = recordsOf(draft).find(({ step }) => place?.how === 'replace' && step.id === place.id)?.step;
  const oldSource = draft.inputs.find(({ name }) => old?.do === 'fill' && old.value === `{{${name}}}`);
  const input = offer.input ?? { name: '', type: 'text' };
  const isFixed =
    offer.use === 'tick' ||
    (input.type === 'boolean' && typeof locator.target === 'object' && locator.target.row !== undefined);
  return {
    offer,
    locator,
    key: locator.input,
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

function targetOf({ locator: { target }, key }: StepForm): Locator['target'] {
  return key && typeof target === 'object' ? { ...target, row: `{{${key.name}}}` } : target;
}

function fillsOf(form: StepForm, prefix = ''): WrittenStep[] {
  const { source, input, fixed = '', extras, pressesEnter } = form;
  const value = { new: `{{${prefix}${input.name}}}`, fixed: fixed as string | boolean | string[] }[source] ?? source;
  const fill: WrittenStep = { ...extras, do: 'fill', target: targetOf(form), value };
  if (!pressesEnter) return [fill];
  return [extras.writes ? { ...fill, writes: undefined } : fill, { do: 'press', key: 'Enter', writes: extras.writes }];
}

function stepsOf(form: StepForm): WrittenStep[] {
  const { offer, name, extras, expectedText } = form;
  const { use } = offer;
  const target = targetOf(form);
  const columns = form.columns.filter(({ isWanted }) => isWanted).map(({ find, name, as }) => ({ find, name, as }));
  if (use === 'fill' || use === 'tick') return fillsOf(form);
  if (use === 'submit')
    return [{ ...extras, do: use, target, expect: expectedText ? { text: expectedText } : undefined }];
  if (use === 'download') return [{ ...extras, do: use, target, name }];
  if (use === 'value')
    return [{ ...extras, do: 'collect', target, name, as: form.as === 'text' ? undefined : form.as }];
  if (use === 'list' || use === 'table')
    return [{ ...extras, do: 'collect', target, name, as: use, columns: columns.length > 0 ? columns : undefined }];
  return [{ ...extras, do: use === 'hover' ? use : 'click', target }];
}

/** A field of a line joins the loop that is there, or begins one. */
function lineCall(editor: DraftEditor, form: StepForm): Omit<CreatorCall, 'action'> {
  const open = openLoop(editor);
  if (open && form.offer.use === 'add_line')
    return { step_id: open.loop.id, steps: [{ ...open.loop, add: form.locator.target }] };
  const steps = [...(open?.loop.steps ?? []), ...fillsOf(form, 'item.')];
  const inputs = [...(open?.rows.inputs ?? []), ...(form.source === 'new' ? [asSent(form.input)] : [])];
  if (open)
    return {
      step_id: open.loop.id,
      steps: [{ ...open.loop, steps }],
      inputs: [{ ...open.rows, inputs, example: undefined }],
    };
  const previous = previousStep(editor);
  const adder = form.isLineMadeByClick && previous?.do === 'click' ? previous : undefined;
  return {
    ...(adder ? { step_id: adder.id } : placing(editor.place)),
    steps: [{ do: 'each', of: `{{${form.name}}}`, add: adder?.target, steps }],
    inputs: [{ name: form.name, type: 'rows', description: 'One for each line of the form', inputs }],
  };
}

export function callFor(editor: DraftEditor, form: StepForm): CreatorCall {
  const { offer, key, source, input } = form;
  if (offer.use === 'line' || offer.use === 'add_line') return { action: 'add_steps', ...lineCall(editor, form) };
  const inputs = [key ?? [], offer.input && source === 'new' ? asSent(input) : []].flat();
  return { action: 'add_steps', steps: stepsOf(form), inputs, ...placing(editor.place) };
}
