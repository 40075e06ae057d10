import { quote } from '../../base/text.js';
import { unlessGone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import type { Act } from '../../decide/request-kind.js';
import { readingInWords } from '../../decide/same-value.js';
import { daysIn } from '../../decide/spellings.js';
import { type FieldType, typeInWords } from '../../definition/field-types.js';
import { type Value, valueAsText, valueNamed } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { referencesIn, renderValue, wholeReference } from '../../definition/template.js';
import type { FieldState } from '../../injected/field-state.js';
import { pointAt } from '../clicking.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { followRecipe } from '../follow-recipe.js';
import { locate, queryOf } from '../locate.js';
import { locateFor } from '../locate-step.js';
import { noteRung, recall } from '../memory.js';
import type { Filled } from '../page-context.js';
import { untilReady } from '../readiness.js';
import { enterSecret } from '../secrets.js';
import { waitFor } from '../waiting.js';
import { date, dateParts } from '../widgets/date.js';
import { file } from '../widgets/file.js';
import { listPair } from '../widgets/list-pair.js';
import { listbox } from '../widgets/listbox.js';
import { assigned } from '../widgets/native-input.js';
import { openPlace } from '../widgets/place.js';
import { select } from '../widgets/select.js';
import { slider } from '../widgets/slider.js';
import { text } from '../widgets/text.js';
import { group, tick } from '../widgets/tick.js';
import type { OpenField, Widget } from '../widgets/widget.js';

const WIDGETS: Record<Exclude<FieldState['mechanism'], 'place'>, Widget> = {
  text,
  assigned,
  tick,
  group,
  select,
  listbox,
  listPair,
  file,
  date,
  dateParts,
  slider,
};

const TYPED: FieldType[] = ['text_box', 'date', 'rich_text'];

/** Markup cannot tell a box for dates, or one that suggests as you type, from a plain one. There the definition decides. */
function mechanismFor(state: FieldState, declared: FieldType | undefined): FieldState['mechanism'] {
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

function actOn({ mechanism, suggests, makesChips }: FieldState): Act {
  if (mechanism === 'file') return 'uploading';
  return mechanism === 'text' && !suggests && !makesChips ? 'typing' : 'choosing';
}

function inputOf({ loop }: Execution, step: StepOf<'fill'>): string | undefined {
  return referencesIn(step.value)[0]?.name.replace(/^item(?=\.|$)/, loop.item ?? 'item');
}

function scopeOf({ values, loop }: Execution): Filled['scope'] {
  return { values, loop };
}

function placeOf({ step, scope }: Filled): string {
  return JSON.stringify([
    queryOf(step.target, 'field', scope.values),
    scope.loop.line?.index,
    scope.loop.line?.outer?.index,
  ]);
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

async function openField(execution: Execution, step: StepOf<'fill'>): Promise<OpenField> {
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

async function withoutValue(execution: Execution, step: StepOf<'fill'>, input: string): Promise<Action> {
  execution.filled.push({ step, input, scope: scopeOf(execution), label: longForm(step.target).find ?? input });
  if (!execution.options.isTeaching) return async () => `Left as it is: ${input} was not given.`;
  const { state } = await openField(execution, step);
  mechanismFor(state, step.field_type);
  return async () =>
    `Found the ${typeInWords(state.type)} ${quote(state.label)}. It was left as it is, since ${input} has no example.`;
}

export const fill: Preparation<'fill'> = async (execution, step) => {
  const { session, values, host, watch } = execution;
  const whole = wholeReference(step.value)?.name;
  if (host.secret && (whole === 'username' || whole === 'password')) {
    const box = await locate(execution, step.target, 'field');
    return () => enterSecret(execution, box, whole);
  }
  const references = referencesIn(step.value);
  const [first] = references;
  if (first && references.every(({ name }) => valueNamed(values, name) === undefined)) {
    return withoutValue(execution, step, inputOf(execution, step) ?? first.name);
  }
  const found = await openField(execution, step);
  const isPlace = mechanismFor(found.state, step.field_type) === 'place';
  return async () => {
    session.activity.hasActed = true;
    const wanted = renderValue(step.value, values);
    const wentAhead = session.unsettledSince !== undefined;
    const field = isPlace && !step.recipe ? await openPlace(execution, found, wanted) : found;
    const { frame, ref, input, state } = field;
    const mechanism = isPlace ? state.mechanism : mechanismFor(state, step.field_type);
    const act = actOn(state);
    watch.noteAct(step, act);
    const noteHeld = watch.typed.add({ key: step.id, line: execution.loop.item }, state, wanted);
    const proof = await (mechanism === 'place'
      ? followRecipe(execution, step, field, wanted)
      : WIDGETS[mechanism](execution, field, wanted));
    const { value, shown = value } = proof;
    noteHeld(value);
    noteRung(execution, step, proof);
    // A field that saves by itself may do so only when it is left.
    if (step.writes) return unlessGone(frame.call('leaveFocus')).then(() => '');
    const { label, identity, isSearch, type } = state;
    const held = {
      frame,
      ref,
      identity,
      value,
      shown,
      isPlace: found.state.isPlace && ref === found.ref,
      wasEntered: proof.rung === 'enter',
      original: state.value,
      isSearch,
      isFile: type === 'file',
      takesKeys: act === 'typing' || isSearch,
    };
    const filled = { step, input, label, held, wentAhead, scope: scopeOf(execution) };
    execution.filled = [...execution.filled.filter((other) => placeOf(other) !== placeOf(filled)), filled];
    // A choice or a search can redraw the page a moment later. What plain typing sets off is left to the next step to wait for.
    if (act !== 'typing' || isSearch || step.writes === false || execution.options.isTeaching)
      await untilReady(execution, step);
    else if (session.stepTraffic.length + session.traffic.scripts.size > 0) await waitUntilIdle(session);
    return `The ${step.recipe ? 'field' : typeInWords(type)} ${quote(label)} is now ${readingInWords(value)}.`;
  };
};
