import { homesOf, NeedsSecret, needsPassword, planOf, signInOrigin, siteOf } from '../../../accounts/accounts.js';
import { SignedInElsewhere } from '../../../accounts/owner-help.js';
import { objectionToPassword } from '../../../accounts/tries.js';
import { WbtError } from '../../../base/errors.js';
import { fingerprint } from '../../../base/json.js';
import { originOf } from '../../../base/origin.js';
import { quote, unique } from '../../../base/text.js';
import { type Definition, originsOf, stepsOf } from '../../../definition/definition.js';
import { firstFreeName, nameFrom } from '../../../definition/names.js';
import { withIds } from '../../../definition/steps.js';
import { StepFailure } from '../../../engine/failure.js';
import { whereabouts } from '../../../engine/frames.js';
import { type FoundSignIn, withFindings } from '../../../engine/sign-in/opening.js';
import type { SignInRecipe } from '../../../engine/sign-in/recipe.js';
import { requestAccount, requestSecrets } from '../../../runs/permission.js';
import type { Account } from '../../../store/accounts.js';
import type { AccountPlan } from '../../../store/records.js';
import { type Action, type ActionContext, type Check, FailedCheck } from '../action.js';
import { guided, HOW_TO_FIND_SIGN_IN } from '../agent-advice.js';
import type { CreatorArguments } from '../arguments.js';
import { commit, copyOf } from '../draft.js';
import { progressOf, setback } from '../guidance.js';
import { originsWith, requesterOf } from '../permission.js';
import { isPageFailure, reach } from '../replay.js';

function recipeFrom(
  { url, username_field, password_field, remember_field, code_field, steps }: CreatorArguments,
  base: SignInRecipe,
): SignInRecipe {
  const given = {
    url,
    username_field,
    password_field,
    remember_field,
    code_field,
    steps: steps && withIds(steps, new Set()),
  };
  return { ...base, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

/** The account that is meant: the one named, the draft's, or the only one for this site. */
async function chooseAccount(
  { services }: ActionContext,
  definition: Definition,
  named: string | undefined,
  origins: string[],
): Promise<Account | undefined> {
  const name = named ?? definition.account;
  if (name !== undefined) return services.accounts.find(name);
  const fitting = (await services.accounts.all()).filter((account) =>
    homesOf(account).some((home) => origins.includes(home)),
  );
  if (fitting.length < 2) return fitting[0];
  const message = `The owner has several accounts for this site: ${fitting.map((account) => account.name).join(', ')}.`;
  throw new WbtError(
    'invalid_arguments',
    message,
    'Ask the person which to use, and call sign_in with it as "account".',
  );
}

function checksOf({ way, origin, labels }: FoundSignIn): Check[] {
  if (way !== 'form') {
    const seen =
      way === 'http_auth'
        ? `${origin} asks by HTTP authentication.`
        : 'It shows a puzzle or asks for a passkey, so the owner signs in by hand.';
    return [{ step_id: 'sign_in', ok: true, tested: 'The site offers a sign-in', seen }];
  }
  const points = [
    ['username_field', 'The user name box exists', 'The site asks for none.'],
    ['password_field', 'The password box exists', 'Not yet: it is looked for after the user name.'],
    ['remember_field', '"Keep me logged in" is ticked, if offered', 'The page offers none.'],
  ] as const;
  return points.map(([step_id, tested, otherwise]) => {
    const label = labels[step_id];
    return { step_id, ok: true, tested, seen: label === undefined ? otherwise : `Found ${quote(label)}.` };
  });
}

/** Finds the boxes as an anonymous visitor, so that the owner is asked for secrets only when they can be used. */
async function testBoxes(context: ActionContext, definition: Definition, recipe: SignInRecipe): Promise<FoundSignIn> {
  const { draftBrowser, checks } = context;
  const anonymous = {
    ...definition,
    account: undefined,
    origins: unique([...definition.origins, originOf(recipe.url) ?? '']),
  };
  await draftBrowser.prepare(context, { definition: anonymous, learnt: {} });
  draftBrowser.leave();
  try {
    const found = await draftBrowser.accountSession.findSignIn(
      recipe,
      async (origin) => void (await draftBrowser.widen(context, anonymous, origin)),
    );
    checks.push(...checksOf(found));
    return found;
  } catch (error) {
    if (!isPageFailure(error)) throw error;
    checks.push({
      step_id: 'sign_in',
      ok: false,
      tested: 'The user name and password boxes exist',
      seen: error.seen,
    });
    throw new FailedCheck(setback('sign_in_failed', { cause: error.details.cause }), error.details);
  }
}

export async function freeAccountName(services: ActionContext['services'], origin: string): Promise<string> {
  const base = nameFrom(new URL(origin).hostname.replace(/^www\./, '')) || 'site';
  const taken = (await services.accounts.all()).map(({ name }) => name);
  return firstFreeName(base, (name) => taken.includes(name));
}

async function planFor(
  context: ActionContext,
  definition: Definition,
  args: CreatorArguments,
  startUrl: string,
): Promise<AccountPlan> {
  const sign_in = recipeFrom(args, { url: startUrl });
  const site = signInOrigin(sign_in.url);
  if (args.browser === 'own') return { sign_in, origin: site, origins: [], browser: 'own', by_hand: true };
  const found = await testBoxes(context, definition, sign_in);
  const { way, origin, origins } = found;
  return { sign_in: withFindings(sign_in, found), origin: signInOrigin(origin), origins, by_hand: way === 'by_hand' };
}

/** Unless the caller is the owner, this ends in a request. */
async function proposeAccount(
  context: ActionContext,
  definition: Definition,
  args: CreatorArguments,
  startUrl: string,
): Promise<Account> {
  const plan = await planFor(context, definition, args, startUrl);
  const site = siteOf(plan);
  const name = args.account ?? (await freeAccountName(context.services, site));
  const origins = unique([site, ...originsOf(definition)]);
  const requester = requesterOf(context);
  if (plan.by_hand) await requestAccount(requester, name, origins, plan);
  else
    await requestSecrets(requester, { name, origin: plan.origin }, origins, `There is no account "${name}" yet.`, {
      plan,
    });
  return context.services.accounts.get(name);
}

async function inBrowser(
  context: ActionContext,
  definition: Definition,
  account: Account,
  { browser }: CreatorArguments,
): Promise<Account> {
  if (browser === undefined || browser === account.browser) return account;
  const plan = { ...planOf(account), browser, by_hand: account.by_hand || browser === 'own' };
  await requestAccount(requesterOf(context), account.name, originsWith(account, definition), plan);
  return context.services.accounts.get(account.name);
}

async function testCredentials(context: ActionContext, account: Account, args: CreatorArguments): Promise<string> {
  const { accountSession, execution } = context.draftBrowser;
  const recipe = recipeFrom(args, account.sign_in);
  if (originOf(recipe.url) !== siteOf(account)) {
    const next = 'Use another account name for another site.';
    throw new WbtError('forbidden', `The account "${account.name}" is for ${siteOf(account)} alone.`, next);
  }
  const isNewRecipe = fingerprint(recipe) !== fingerprint(account.sign_in);
  const isByHand = objectionToPassword(account) !== undefined && !isNewRecipe;
  if (isByHand && !account.by_hand) throw needsPassword(account);
  if (!isNewRecipe && account.signed_in_at) return `Signed in with the saved login of "${account.name}".`;
  await accountSession.renewal?.signInAfresh({ recipe, isTrial: isNewRecipe, isByHand }).catch((error) => {
    if (!(error instanceof SignedInElsewhere)) throw error;
  });
  return `Signed in. Now at ${await whereabouts(execution)}.`;
}

export const signIn: Action = async (context, args) => {
  const { draft, draftBrowser, checks } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const steps = stepsOf(definition);
  const addresses = steps.filter((step) => step.do === 'navigate').map(({ url }) => url);
  const startUrl = args.url ?? addresses.findLast((url) => !url.includes('{{')) ?? '';
  if (!originOf(startUrl))
    throw new WbtError('invalid_arguments', `url: ${quote(startUrl)} is not a web address.`, HOW_TO_FIND_SIGN_IN);
  const known = await chooseAccount(context, definition, args.account, [
    originOf(startUrl) ?? '',
    ...originsOf(definition),
  ]);
  const account = known
    ? await inBrowser(context, definition, known, args)
    : await proposeAccount(context, definition, args, startUrl);

  // An anonymous look may have been led to the provider.
  definition.origins = definition.origins.filter((origin) => origin !== account.origin);
  definition.account = account.name;
  await draftBrowser.prepare(context, work);
  draftBrowser.leave();
  const check = { step_id: 'sign_in', tested: 'The boxes exist, and the credentials sign in' };
  try {
    const seen = await testCredentials(context, account, args);
    await draftBrowser.accountSession.signedIn(() => reach(context, work, steps));
    checks.push({ ...check, ok: true, seen });
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    checks.push({ ...check, ok: false, seen: error.seen });
    throw error instanceof NeedsSecret
      ? error
      : new FailedCheck(setback('sign_in_failed', { cause: error.details.cause }), error.details);
  }
  const [first] = definition.pages;
  const { session } = draftBrowser.execution;
  if (first && !work.isFirstPageNamed)
    first.name = session.redactor.clean((await session.tab.main.call('whereabouts')).name).slice(0, 100) || first.name;
  await commit(context, work, `Signed in as ${account.name}.`);
  return { ok: true, account: account.name, ...guided(progressOf(work), 'Tell the person that they are signed in.') };
};
