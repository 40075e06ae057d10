import { WbtError } from '../../base/errors.js';
import { originOf } from '../../base/origin.js';
import { quote } from '../../base/text.js';
import { recordSession } from '../../browser/recording/in-session.js';
import { type Value, valueAsText } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { longForm, shortForm, targetInWords } from '../../definition/target.js';
import { asLiteral, referencesIn, renderValue } from '../../definition/template.js';
import type { Showing } from '../../injected/recorder/reports.js';
import { type Action, type ActionContext, FailedCheck } from '../guided/action.js';
import { addSteps } from '../guided/actions/add-steps.js';
import { copyOf, type Work } from '../guided/draft.js';
import { examplesOf, inputsUsedBy, mergeInputs, requireExamples, requireSound } from '../guided/examples.js';
import { afterFailedStep } from '../guided/guidance.js';
import { showPageAt } from '../guided/loop-entry.js';
import { wayTo } from '../guided/nesting.js';
import { checkOf, isPageFailure } from '../guided/replay.js';
import { place } from '../guided/step-placement.js';
import { type Lesson, lessonOf, showingIn } from './recipe.js';

/** "Show me once": the owner fills one field by hand, and its step gets the recipe of that. */

type Fill = StepOf<'fill'>;

function invitation({ target }: Fill, example: Value): string {
  const other =
    typeof example === 'boolean' ? '' : `, with another value than ${quote(valueAsText(example))} if you can`;
  return `Fill in ${targetInWords(target)} by hand, once${other}. Do not save the form. Then press "Done".`;
}

async function watchOwner(context: ActionContext, why: string): Promise<Showing | undefined> {
  const { session, ownerHelp } = context.draftBrowser.accountSession;
  session.beginActivity(true);
  const demonstration = session.isVisible ? ('window' as const) : ('live_view' as const);
  const subject = {
    draft_id: context.draft.id,
    origins: [originOf(session.tab.url) ?? ''],
    demonstration,
    is_of_field: true as const,
  };
  const { entries } = await recordSession(
    session,
    (growing) =>
      ownerHelp.waitForOwner({ kind: 'takeover', why, place: 'form', subject, isOver: async () => growing.isDone }),
    true,
  );
  return showingIn(session.redactor.clean(entries));
}

async function goBefore(context: ActionContext, work: Work, step: Fill): Promise<void> {
  const { draftBrowser } = context;
  await draftBrowser.prepare(context, work, true);
  const barrier = await draftBrowser.accountSession.signedIn(() =>
    showPageAt(context, work, wayTo(work.definition, step.id)),
  );
  if (barrier) throw new WbtError('conflict', `The field cannot be shown, as ${barrier}.`, 'Nothing was changed.');
}

/** A recipe that only repeats what it was shown would pass with the value that was shown. */
function secondValueOf({ value, others }: Lesson, example: Value): Value | undefined {
  const isOther = (one: Value | undefined): boolean => one !== undefined && valueAsText(one) !== valueAsText(example);
  const second = [value, ...others.toReversed()].find(isOther);
  if (typeof example === 'number' && second !== undefined)
    return Number.isFinite(Number(second)) ? Number(second) : second;
  return Array.isArray(example) && second !== undefined ? [second].flat().map(String) : second;
}

async function tryWith(context: ActionContext, work: Work, step: Fill, value: Value): Promise<void> {
  const tried = { ...step, value: asLiteral(value) };
  await goBefore(context, work, step);
  try {
    const { seen } = await context.draftBrowser.run(context, work.definition, tried);
    context.checks.push(checkOf(context, tried, true, seen));
  } catch (error) {
    if (!isPageFailure(error)) throw error;
    context.checks.push(checkOf(context, tried, false, error.seen));
    throw new FailedCheck(afterFailedStep(error.details, step), error.details);
  }
}

export const showField: Action = async (context, args) => {
  const work = copyOf(context.draft);
  const { definition } = work;
  mergeInputs(definition, args.inputs);
  const [step, other] = place(work, args).added;
  if (step?.do !== 'fill' || other)
    throw new WbtError(
      'invalid_arguments',
      '"show_field" takes one fill step, outside any "each" that does not write.',
      'Nothing was changed.',
    );
  requireSound(definition);
  requireExamples(definition, [step]);
  const example = renderValue(step.value, examplesOf(definition));
  await goBefore(context, work, step);
  const showing = await watchOwner(context, invitation(step, example)).finally(() => context.draftBrowser.close());
  const isByClick = typeof example === 'boolean' || inputsUsedBy(definition, [step])[0]?.type === 'file';
  const lesson = showing && lessonOf(showing, isByClick);
  const isOfRecord = longForm(step.target).row !== undefined || referencesIn(step.target).length > 0;
  const target = isOfRecord ? step.target : lesson?.aim.target && asLiteral(shortForm(lesson.aim.target));
  if (!lesson || !target)
    throw new WbtError(
      'conflict',
      'WBT saw no value go into a field, so nothing was changed.',
      'Call show_field again, and have the person finish the field before "Done".',
    );
  Object.assign(step, { target, recipe: lesson.recipe, field_type: undefined });
  const second = step.writes ? undefined : secondValueOf(lesson, example);
  if (second !== undefined) await tryWith(context, work, step, second);
  const earlier = context.checks.splice(0);
  const result = await addSteps(context, { ...args, steps: [step] }).finally(() => context.checks.unshift(...earlier));
  const alone = second === undefined && !isByClick ? ' It was tried with one value only.' : '';
  return { ...result, message: `${result.message}${alone}` };
};
