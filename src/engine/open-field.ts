import { quote } from '../base/text.js';
import type { Act } from '../decide/request-kind.js';
import { daysIn } from '../decide/spellings.js';
import type { FieldType } from '../definition/field-types.js';
import { type Value, valueAsText } from '../definition/inputs.js';
import type { StepOf } from '../definition/steps.js';
import { referencesIn, renderValue } from '../definition/template.js';
import type { FieldState } from '../injected/field-state.js';
import { pointAt } from './clicking.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import { locateFor } from './locate-step.js';
import { recall } from './memory.js';
import { untilReady } from './readiness.js';
import { waitFor } from './waiting.js';
import type { OpenField } from './widgets/widget.js';

/** Finds the field of a `fill`, and says by which means it may be filled. */

const TYPED: FieldType[] = ['text_box', 'date', 'rich_text'];

/** Markup cannot tell a box for dates, or one that suggests as you type, from a plain one. There the definition decides. */
export function mechanismFor(state: FieldState, declared: FieldType | undefined): FieldState['mechanism'] {
  if (state.mechanism === 'place') return 'place';
  if (declared === undefined && state.isSiteSearch) return 'text';
  if (declared === undefined || declared === state.type) return state.mechanism;
  if (declared === 'date' && state.mechanism === 'text' && state.kind === 'text') return 'date';
  if (declared === 'multi_selection_checkboxes' && (state.mechanism === 'listbox' || state.type === 'text_box'))
    return state.mechanism;
  if (TYPED.includes(declared) && TYPED.includes(state.type)) return state.mechanism;
  if (TYPED.includes(declared) && state.mechanism === 'listbox' && state.kind !== 'select' && state.takesTyping)
    return 'text';
  if (declared === 'dropdown' && state.type === 'text_box' && state.mechanism === 'text') return 'listbox';
  throw new StepFailure(
    'broken',
    `${quote(state.label)} is a ${state.type}, not a ${declared}. Change "field_type", or leave it out.`,
  );
}

export function actOn({ mechanism, suggests, makesChips }: FieldState): Act {
  if (mechanism === 'file') return 'uploading';
  return mechanism === 'text' && !suggests && !makesChips ? 'typing' : 'choosing';
}

export function inputOf({ loop }: Execution, step: StepOf<'fill'>): string | undefined {
  return referencesIn(step.value)[0]?.name.replace(/^item(?=\.|$)/, loop.item ?? 'item');
}

/** A key goes to the box that was typed in, and a search box is no part of a record. */
function waysOpen(
  { options, session, memory }: Execution,
  step: StepOf<'fill'>,
  state: FieldState,
): Pick<OpenField, 'next' | 'mayLeave' | 'mayPressEnter' | 'learnt'> {
  const index = options.steps?.findIndex(({ id }) => id === step.id) ?? -1;
  const next = options.steps?.[index + 1];
  const { rung, by_keys } = recall({ memory }, step) ?? {};
  return {
    next,
    mayLeave: index >= 0 && !(next && 'key' in next && next.key !== undefined) && !state.isSearchBox,
    mayPressEnter: !session.traffic.hasOpenSocket || options.isTeaching === true || rung === 'enter',
    learnt: { rung, by_keys },
  };
}

/** Any box may be one for a calendar, whatever it is called, and one that is read-only may open a list. */
function hiddenMechanismOf(state: FieldState, value: Value): Partial<FieldState> {
  if (state.kind !== 'text' || state.mechanism !== 'text' || state.isSearchBox) return {};
  if (daysIn(valueAsText(value)).length > 0) return { mechanism: 'date', locked: state.locked && !state.isReadOnly };
  return state.isReadOnly && state.invitesClicks ? { mechanism: 'place', locked: false } : {};
}

export async function openField(execution: Execution, step: StepOf<'fill'>): Promise<OpenField> {
  const look = async (): Promise<OpenField> => {
    const { frame, ref, state: found, summary, dialog } = await locateFor(execution, step, step.target, 'field');
    if (dialog) await pointAt(execution, { frame, ref }, `The ${summary}`);
    const mustWait = found && actOn(found) !== 'typing' && execution.session.unsettledSince !== undefined;
    if (mustWait) await untilReady(execution, step);
    const state = found && !mustWait ? found : await frame.call('fieldState', ref);
    const isDateGiven = referencesIn(step.value).some(
      ({ name, part }) => !part && execution.options.dateNames?.includes(name),
    );
    return {
      frame,
      ref,
      state: { ...state, ...hiddenMechanismOf(state, renderValue(step.value, execution.values)) },
      declared: step.field_type,
      input: inputOf(execution, step),
      isForDates: state.type === 'date' || step.field_type === 'date' || (isDateGiven && !state.isSearchBox),
      ...waysOpen(execution, step, state),
    };
  };
  const field = await waitFor(execution, look, ({ state }) => !state.locked);
  if (field.state.locked) throw new StepFailure('broken', `${quote(field.state.label)} is disabled or read-only.`);
  return field;
}
