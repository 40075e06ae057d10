import { homesOf, NeedsSecret } from '../../../accounts/accounts.js';
import { originOf } from '../../../base/origin.js';
import { InvalidField } from '../../../base/schema.js';
import { clip } from '../../../base/text.js';
import type { Definition } from '../../../definition/definition.js';
import { urlProblem } from '../../../definition/rules.js';
import type { StepOf } from '../../../definition/steps.js';
import { referencesIn } from '../../../definition/template.js';
import { StepFailure } from '../../../engine/failure.js';
import { runStep } from '../../../engine/run-step.js';
import { signInShown } from '../../../engine/sign-in/page.js';
import { type Action, type ActionContext, type ActionResult, FailedCheck } from '../action.js';
import { guided } from '../agent-advice.js';
import { copyOf, saveDraft } from '../draft.js';
import { progressOf, setback } from '../guidance.js';
import { checkOf, isPageFailure } from '../replay.js';

async function signInOffered({ draftBrowser }: ActionContext): Promise<'form' | 'entrance' | undefined> {
  try {
    return await signInShown(draftBrowser.execution);
  } catch (error) {
    if (error instanceof StepFailure) return undefined;
    throw error;
  }
}

async function signInAdvice(
  { services }: ActionContext,
  url: string,
  shown: 'form' | 'entrance',
  wished: string | undefined,
): Promise<string> {
  const origin = originOf(url) ?? '';
  const known = (await services.accounts.all())
    .filter((account) => homesOf(account).includes(origin))
    .map(({ name }) => `"${name}"`);
  const account =
    known.length > 0
      ? `account ${known.join(' or ')}, which the owner already has for this site`
      : `account ${wished ? `"${wished}"` : 'set to a short name for this login'}`;
  const lead =
    shown === 'form'
      ? 'This is a sign-in page. Tell the person, and'
      : 'The visitor is not signed in. Unless the person says that the chore works without that,';
  const otherwise = shown === 'form' ? '' : ' Without a sign-in, call look.';
  return `${lead} call sign_in with ${account}. Never ask for the password in the chat.${otherwise}`;
}

/** Opens the address. If that leads to a sign-in on another origin, that origin is not made one of the WBT's. */
async function openFirst(
  context: ActionContext,
  definition: Definition,
  step: StepOf<'navigate'>,
): Promise<{ seen: string; isAtProvider?: true }> {
  const { draftBrowser } = context;
  const { execution, accountSession } = draftBrowser;
  if (definition.account !== undefined) return draftBrowser.run(context, definition, step);
  const report = await runStep(execution, step).catch((error) => {
    if (!isPageFailure(error) || !execution.session.activity.blocked.some(({ isTop }) => isTop)) throw error;
  });
  const landing = originOf(execution.session.tab.url);
  if (report && (landing === originOf(step.url) || (await signInOffered(context)) !== 'form')) {
    await draftBrowser.widen(context, definition, landing);
    return report;
  }
  const found = await accountSession
    .findSignIn({ url: step.url })
    .catch((error) => (isPageFailure(error) ? undefined : Promise.reject(error)));
  if (!found) return draftBrowser.run(context, definition, step);
  return { seen: `It leads to a sign-in at ${found.origin}.`, isAtProvider: true };
}

/** A draft with no address can use other WBTs, which bring their own accounts. */
async function startWithoutPage(
  { services, draft }: ActionContext,
  account: string | undefined,
): Promise<ActionResult> {
  if (account !== undefined)
    throw new InvalidField(
      'url',
      'An account goes with an address.',
      'Ask the person for the web address where it starts.',
    );
  const { work } = draft.state;
  work.definition.pages = [{ name: 'Start', steps: [] }];
  await saveDraft(services.db, draft);
  return { ok: true, ...guided(progressOf(work)) };
}

export const start: Action = async (context, { url, account }) => {
  const { services, draft, draftBrowser, checks } = context;
  if (url === undefined) return startWithoutPage(context, account);
  const problem =
    urlProblem(url) ??
    (referencesIn(url).length > 0 ? 'Start at a fixed address; a later navigate step can use inputs.' : undefined);
  if (problem)
    throw new InvalidField(
      'url',
      problem,
      'Ask the person to copy the address from their browser, and call start again.',
    );
  const work = copyOf(draft);
  const { definition } = work;
  const step: StepOf<'navigate'> = { do: 'navigate', id: 's1', url };
  const page = { name: 'Start', steps: [step] };
  definition.pages = [page];
  definition.account = account !== undefined && (await services.accounts.find(account)) ? account : undefined;
  await draftBrowser.prepare(context, work);

  let isAtProvider = false;
  try {
    const opened = await draftBrowser.accountSession.signedIn(() => openFirst(context, definition, step));
    isAtProvider = opened.isAtProvider ?? false;
    checks.push(checkOf(context, step, true, opened.seen));
  } catch (error) {
    if (!(error instanceof StepFailure) || error instanceof NeedsSecret) throw error;
    // Some sites show their sign-in page under HTTP 401 or 403.
    const ok =
      definition.account === undefined &&
      [401, 403].includes(error.details.httpStatus ?? 0) &&
      (await signInOffered(context)) !== undefined;
    checks.push(checkOf(context, step, ok, error.seen));
    if (!ok) throw new FailedCheck(setback('address_failed', { cause: error.details.cause }), error.details);
  }
  const { session } = draftBrowser.execution;
  page.name = clip(session.redactor.clean((await session.tab.main.call('whereabouts')).name), 100) || page.name;
  work.marks[step.id] = 'passed';
  await draftBrowser.noteTools();
  if (!isAtProvider) draftBrowser.arriveAt(definition, [step]);
  draft.state.work = work;
  await saveDraft(services.db, draft);

  let shown = definition.account === undefined ? await signInOffered(context) : undefined;
  if (isAtProvider) shown = 'form';
  if (account !== undefined && definition.account === undefined) shown ??= 'entrance';
  const guidance = progressOf(work, shown);
  if (!shown) return { ok: true, ...guided(guidance) };
  return { ok: true, guidance, next: await signInAdvice(context, url, shown, account) };
};
