import { WbtError } from '../../base/errors.js';
import { withAddress } from '../../decide/lessons.js';
import { shapeOfAddress } from '../../decide/patterns.js';
import { type Definition, originsOf, stepsOf } from '../../definition/definition.js';
import { isWrite, withIds } from '../../definition/steps.js';
import { textsOf } from '../../engine/execution.js';
import type { ActionContext } from '../guided/action.js';
import { commit, copyOf, type Demonstration, type Work } from '../guided/draft.js';
import { digestOfValues, examplesOf } from '../guided/examples.js';
import { freeWbtName } from '../guided/open-draft.js';
import { compare, isSameChore } from './compare-demonstrations.js';
import type { Interpretation } from './interpret.js';
import { reword } from './model-wording.js';

/** Makes the demonstration's steps and inputs the draft's own. Returns notes for the person. */
async function takeSteps({ services, draft }: ActionContext, work: Work, meaning: Interpretation): Promise<string[]> {
  const { definition } = work;
  const mayName = draft.state.isUnnamed === true;
  const taken = new Set<string>();
  definition.pages = meaning.pages.map(({ name, steps }) => ({ name, steps: withIds(steps, taken) }));
  definition.verify = withIds(meaning.verify, taken);
  definition.inputs = meaning.inputs;
  if (meaning.name) definition.wbt_type = stepsOf(definition).some(isWrite) ? 'submitting_form' : 'getting_data';
  if (mayName && meaning.name && meaning.description) {
    Object.assign(definition, { name: freeWbtName(services, meaning.name), description: meaning.description });
    draft.state.isUnnamed = undefined;
  }
  Object.assign(work, { learnt: {}, submissions: {}, successes: {}, isFirstPageNamed: true });
  return meaning.name ? reword(services, definition, mayName) : [];
}

function recipesById(definition: Definition, { recipes }: Interpretation): Demonstration['recipes'] {
  return Object.fromEntries(
    stepsOf(definition).flatMap(({ id }, index) => (recipes[index] ? [[id, recipes[index]]] : [])),
  );
}

/** The first demonstration gives a draft its steps, and a further one is compared with them. Nothing is tested yet. */
export async function adopt(
  context: ActionContext,
  meaning: Interpretation,
  url: string,
  accountOf: () => Promise<string | undefined>,
): Promise<void> {
  const { draft } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const earlier = work.demonstration;
  const { notes } = meaning;
  if (meaning.pages.flatMap(({ steps }) => steps).length < 2)
    throw new WbtError(
      'conflict',
      ['The demonstration had no step to keep.', ...notes.slice(0, -1)].join(' '),
      'Demonstrate the chore again.',
    );
  const isFurther = earlier?.isWhole === true && isSameChore(definition, meaning);
  if (isFurther) notes.push(...compare(definition, meaning));
  else notes.push(...(await takeSteps(context, work, meaning)));
  definition.account = await accountOf();
  definition.origins.push(...meaning.origins.filter((origin) => !originsOf(definition).includes(origin)));
  work.marks = {};
  const write = stepsOf(definition).findLast(isWrite);
  if (!isFurther) work.patterns = { locale: work.patterns?.locale };
  // The person saw where their write led, and it is not sent again to learn more.
  if (write && meaning.landing && meaning.hasMoved) {
    const values = textsOf(examplesOf({ ...definition, inputs: meaning.inputs })).map(([, text]) => text);
    work.patterns = withAddress(work.patterns ?? {}, write.id, shapeOfAddress(meaning.landing, values));
  }
  work.demonstration = {
    url,
    isWhole: meaning.name !== undefined,
    evidence: meaning.evidence,
    notes,
    landing: isFurther ? earlier.landing : meaning.landing,
    recipes: isFurther ? earlier.recipes : recipesById(definition, meaning),
    isUnchecked: true,
  };
  if (meaning.landing)
    draft.state.demonstrated = [
      ...(draft.state.demonstrated ?? []),
      digestOfValues(examplesOf({ ...definition, inputs: meaning.inputs })),
      digestOfValues(examplesOf(definition)),
    ];
  await commit(context, work, isFurther ? 'Compared a further demonstration.' : 'Took the steps of a demonstration.');
}
