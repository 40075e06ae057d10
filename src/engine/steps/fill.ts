import { MASK } from '../../base/secret.js';
import { quote } from '../../base/text.js';
import { unlessGone } from '../../browser/cdp.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { readingInWords } from '../../decide/same-value.js';
import { typeInWords } from '../../definition/field-types.js';
import { valueNamed } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { referencesIn, renderValue, wholeReference } from '../../definition/template.js';
import type { FieldState } from '../../injected/field-state.js';
import { requireNoDraft } from '../drafts.js';
import type { Action, Execution, Preparation } from '../execution.js';
import { locate, queryOf } from '../locate.js';
import { noteRung } from '../memory.js';
import { actOn, inputOf, mechanismFor, openField } from '../open-field.js';
import type { Filled } from '../page-context.js';
import { untilReady } from '../readiness.js';
import { followRecipe } from '../recipes/follow.js';
import { enterSecret, keepSecret } from '../secrets.js';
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
import type { Widget } from '../widgets/widget.js';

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
  await requireNoDraft(execution, found);
  const isPlace = mechanismFor(found.state, step.field_type) === 'place';
  return async () => {
    session.activity.hasActed = true;
    const wanted = renderValue(step.value, values);
    const wentAhead = session.unsettledSince !== undefined;
    const field = isPlace && !step.recipe ? await openPlace(execution, found, wanted) : found;
    const { frame, ref, input, state } = field;
    const mechanism = isPlace ? state.mechanism : mechanismFor(state, step.field_type);
    if (state.isSecret) await keepSecret(execution, step);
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
    const { label, identity, isSearch, isSecret, type } = state;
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
      isSecret,
      isFile: type === 'file',
      takesKeys: act === 'typing' || isSearch,
    };
    const filled = { step, input, label, held, wentAhead, scope: scopeOf(execution) };
    execution.filled = [...execution.filled.filter((other) => placeOf(other) !== placeOf(filled)), filled];
    // A choice or a search can redraw the page a moment later. What plain typing sets off is left to the next step to wait for.
    if (act !== 'typing' || isSearch || step.writes === false || execution.options.isTeaching)
      await untilReady(execution, step);
    else if (session.stepTraffic.length + session.traffic.scripts.size > 0) await waitUntilIdle(session);
    return `The ${step.recipe ? 'field' : typeInWords(type)} ${quote(label)} is now ${isSecret ? MASK : readingInWords(value)}.`;
  };
};
