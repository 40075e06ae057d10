import { fingerprint } from '../../../base/json.js';
import { clip } from '../../../base/text.js';
import { type Input, type Value, valueAsText } from '../../../definition/inputs.js';
import type { Step, StepOf, WrittenStep } from '../../../definition/steps.js';
import type { Target } from '../../../definition/target.js';
import { asLiteral } from '../../../definition/template.js';
import type { DraftRecord } from '../../../teaching/guided/draft-record.js';
import type { Offer } from '../../../teaching/guided/pointing/offers.js';
import type { Option } from '../dialogue.js';
import { askValue } from '../values.js';
import { point } from './pointing.js';
import type { TeachingChat } from './teaching-chat.js';

/** The questions behind filling a field. */

/** A step's value, and the new input that it stands for, if any. */
type Source = [value: Value, input?: Input];

function stepsIn({ pages }: DraftRecord): Step[] {
  return pages.flatMap(({ steps }) => steps).map(({ step }) => step);
}

/** The loop over a form's lines, where that is the last step. */
export function openLoop(draft: DraftRecord): { loop: StepOf<'each'>; rows: Input } | undefined {
  const loop = stepsIn(draft).at(-1);
  if (loop?.do !== 'each') return undefined;
  const rows = draft.inputs.find(({ name }) => loop.of === `{{${name}}}`);
  return rows && { loop, rows };
}

/** Filling a field again, with only other fields in between, corrects that step. */
function earlierFill(draft: DraftRecord, target: Target): StepOf<'fill'> | undefined {
  const steps = stepsIn(draft);
  return steps
    .slice(steps.findLastIndex((step) => step.do !== 'fill') + 1)
    .find((step): step is StepOf<'fill'> => step.do === 'fill' && fingerprint(step.target) === fingerprint(target));
}

async function askSource(teaching: TeachingChat, draft: DraftRecord, offer: Offer, input: Input): Promise<Source> {
  const options = offer.options?.length ? offer.options : undefined;
  const question = { ...input, example: undefined, options };
  const example = (await askValue(teaching, question, 'With what value shall we test it?')) as Value;
  const reference = `{{${offer.use === 'line' ? 'item.' : ''}${input.name}}}`;
  // A file that was sent is deleted in time, so no run could count on it.
  if (input.type === 'file') return [reference, { ...input, example }];
  const alike = draft.inputs.filter(
    (other) => other.name !== input.name && fingerprint([other.example]) === fingerprint([example]),
  );
  return teaching.dialogue.ask<Source>({ title: 'Does it change from run to run?' }, [
    ['Yes, ask each time', [reference, { ...input, example }]],
    ['Yes, and it is optional', [reference, { ...input, example, required: false }]],
    [`No, always ${clip(valueAsText(example), 30)}`, [asLiteral(example)]],
    ...alike.map(({ name }): Option<Source> => [`The same as ${name}`, [`{{${name}}}`]]),
  ]);
}

/** A field of a line joins the loop that is there, or begins one. A click just before a form's only line is what makes a line. */
async function addToLines(
  teaching: TeachingChat,
  draft: DraftRecord,
  offer: Offer,
  step: WrittenStep,
  input?: Input,
): Promise<void> {
  const open = openLoop(draft);
  const last = stepsIn(draft).at(-1);
  const wasMade = !open && offer.isOnlyLine && last?.do === 'click';
  const isAdder =
    wasMade && (await teaching.dialogue.agrees({ title: 'Did your last click make this line?' }, 'Yes', 'No'));
  const adder = isAdder ? last : undefined;
  const name = offer.name ?? 'lines';
  const { loop, rows } = open ?? {
    loop: { do: 'each', of: `{{${name}}}`, add: adder?.target, steps: [] },
    rows: { name, type: 'rows', description: 'One for each line of the form' },
  };
  const inputs = [...(rows.inputs ?? []), ...(input ? [input] : [])];
  const step_id = (open?.loop ?? adder)?.id;
  await teaching.add([{ ...loop, steps: [...loop.steps, step] }], [{ ...rows, inputs, example: undefined }], {
    step_id,
  });
}

export async function fill(teaching: TeachingChat, draft: DraftRecord): Promise<void> {
  const chosen = await point(teaching, { title: 'Which field?', kinds: ['field'], uses: ['fill', 'tick', 'line'] });
  if (!chosen?.offer.input) return;
  const { offer, target } = chosen;
  const earlier = earlierFill(draft, target);
  const { name } = draft.inputs.find((input) => earlier?.value === `{{${input.name}}}`) ?? chosen.offer.input;
  const [value, input] = await askSource(teaching, draft, offer, { ...chosen.offer.input, name });
  const step: WrittenStep = { do: 'fill', target, value };
  if (offer.use === 'line') return addToLines(teaching, draft, offer, step, input);
  const enter: WrittenStep[] = offer.isSearch ? [{ do: 'press', key: 'Enter' }] : [];
  await teaching.add([step, ...enter], [chosen.input, input], { step_id: earlier?.id });
}
