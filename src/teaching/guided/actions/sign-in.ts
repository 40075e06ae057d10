import { signInOrigin } from '../../../accounts/accounts.js';
import { NeedsSecret } from '../../../accounts/presence.js';
import { WbtError } from '../../../base/errors.js';
import { originOf } from '../../../base/origin.js';
import { quote, unique } from '../../../base/text.js';
import { type Definition, originsOf, stepsOf } from '../../../definition/definition.js';
import { nameFrom } from '../../../definition/names.js';
import { withIds } from '../../../definition/steps.js';
import { StepFailure } from '../../../engine/failure.js';
import type { SignInRecipe } from '../../../engine/sign-in.js';
import type { Account } from '../../../store/accounts.js';
import { nextFor } from '../advice.js';
import type { CreatorArguments } from '../arguments.js';
import { commit, copyOf } from '../draft.js';
import { type Action, FailedCheck, type Lesson } from '../lesson.js';
import { askForSecrets } from '../permission.js';
import { isPageFailure, reach } from '../replay.js';

const BOXES_ADVICE =
  'Ask the person for the address of the sign-in page, or what its boxes are called (a label, placeholder or id). Then call sign_in again with url, or with username_field and password_field.';

function recipeFrom(
  { url, username_field, password_field, remember_field, steps }: CreatorArguments,
  base: SignInRecipe,
): SignInRecipe {
  const given = { url, username_field, password_field, remember_field, steps: steps && withIds(steps, new Set()) };
  return { ...base, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

/** The account that is meant: the one named, the draft's, or the only one for this site. */
async function chooseAccount(
  { services }: Lesson,
  definition: Definition,
  named: string | undefined,
  origins: string[],
): Promise<Account | undefined> {
  const name = named ?? definition.account;
  if (name !== undefined) return services.accounts.find(name);
  const fitting = (await services.accounts.all()).filter(({ origin }) => origins.includes(origin));
  if (fitting.length < 2) return fitting[0];
  const message = `The owner has several accounts for this site: ${fitting.map((account) => account.name).join(', ')}.`;
  throw new WbtError(
    'invalid_arguments',
    message,
    'Ask the person which to use, and call sign_in with it as "account".',
  );
}

/** Finds the boxes as an anonymous visitor, so that the owner is asked for secrets only when they can be used. */
async function testBoxes(lesson: Lesson, definition: Definition, recipe: SignInRecipe): Promise<string> {
  const { bench, checks, services } = lesson;
  await services.sites.refuseForbidden([originOf(recipe.url) ?? '']);
  const origins = unique([...definition.origins, originOf(recipe.url) ?? '']);
  await bench.prepare(lesson, { definition: { ...definition, account: undefined, origins }, learnt: {} });
  bench.leave();
  try {
    const { url, username, password, remember } = await bench.presence.findForm(recipe);
    const seen = (box: { label: string } | undefined, otherwise: string): string =>
      box ? `Found ${quote(box.label)}.` : otherwise;
    checks.push(
      {
        step_id: 'username_field',
        ok: true,
        tested: 'The user name box exists',
        seen: seen(username, 'The site asks for none.'),
      },
      {
        step_id: 'password_field',
        ok: true,
        tested: 'The password box exists',
        seen: seen(password, 'Not yet: it is looked for after the user name.'),
      },
      {
        step_id: 'remember_field',
        ok: true,
        tested: '"Keep me logged in" is ticked, if offered',
        seen: seen(remember, 'The page offers none.'),
      },
    );
    return url;
  } catch (error) {
    if (!isPageFailure(error)) throw error;
    checks.push({
      step_id: 'sign_in',
      ok: false,
      tested: 'The user name and password boxes exist',
      seen: error.message,
    });
    throw new FailedCheck(error, BOXES_ADVICE);
  }
}

async function freeName({ services }: Lesson, origin: string): Promise<string> {
  const base = nameFrom(new URL(origin).hostname.replace(/^www\./, '')) || 'site';
  const taken = (await services.accounts.all()).map(({ name }) => name);
  return [base, ...taken.map((_name, index) => `${base}_${index + 2}`)].find((name) => !taken.includes(name)) ?? base;
}

async function proposeAccount(
  lesson: Lesson,
  definition: Definition,
  args: CreatorArguments,
  startUrl: string,
): Promise<never> {
  const recipe = recipeFrom(args, { url: startUrl });
  const formUrl = await testBoxes(lesson, definition, recipe);
  // Secrets belong to the origin of the form, which may not be where the chore starts.
  if (originOf(formUrl) !== originOf(recipe.url)) recipe.url = formUrl;
  const origin = signInOrigin(recipe.url);
  const name = args.account ?? (await freeName(lesson, origin));
  return askForSecrets(lesson, name, unique([origin, ...originsOf(definition)]), `There is no account "${name}" yet.`, {
    sign_in: recipe,
    origin,
    origins: [],
  });
}

async function testCredentials(lesson: Lesson, account: Account, args: CreatorArguments): Promise<string> {
  const { presence } = lesson.bench;
  const recipe = recipeFrom(args, account.sign_in);
  if (originOf(recipe.url) !== account.origin) {
    throw new WbtError(
      'forbidden',
      `The account "${account.name}" is for ${account.origin} alone.`,
      'Use another account name for another site.',
    );
  }
  const isNewWay = JSON.stringify(recipe) !== JSON.stringify(account.sign_in);
  if (account.refusal && !isNewWay) throw new NeedsSecret(account, account.refusal);
  if (isNewWay || !account.signed_in_at) return presence.signInAfresh(recipe);
  return `Signed in with the saved login of "${account.name}".`;
}

export const signIn: Action = async (lesson, args) => {
  const { services, draft, bench, checks } = lesson;
  const work = copyOf(draft);
  const { definition } = work;
  const steps = stepsOf(definition);
  const lastAddress = steps.findLast((step) => step.do === 'navigate' && !step.url.includes('{{'));
  const startUrl = args.url ?? (lastAddress?.do === 'navigate' ? lastAddress.url : '');
  if (!originOf(startUrl))
    throw new WbtError('invalid_arguments', `url: ${quote(startUrl)} is not a web address.`, BOXES_ADVICE);
  const account = await chooseAccount(lesson, definition, args.account, [
    originOf(startUrl) ?? '',
    ...originsOf(definition),
  ]);
  if (!account) return proposeAccount(lesson, definition, args, startUrl);

  definition.account = account.name;
  await bench.prepare(lesson, work);
  bench.leave();
  const check = { step_id: 'sign_in', tested: 'The boxes exist, and the credentials sign in' };
  try {
    const seen = await testCredentials(lesson, account, args);
    await bench.presence.signedIn(() => reach(lesson, work, steps));
    checks.push({ ...check, ok: true, seen });
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    checks.push({ ...check, ok: false, seen: error.message });
    throw error instanceof NeedsSecret ? error : new FailedCheck(error, BOXES_ADVICE);
  }
  const [first] = definition.pages;
  const { visit } = bench.execution;
  if (first && !work.isFirstPageNamed)
    first.name = visit.redactor.clean((await visit.tab.main.call('whereabouts')).name).slice(0, 100) || first.name;
  await commit(services.db, draft, work, `Signed in as ${account.name}.`);
  return { ok: true, account: account.name, next: `Tell the person that they are signed in. ${nextFor(work)}` };
};
