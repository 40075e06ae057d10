import { homesOf } from '../../accounts/accounts.js';
import { learnTokens } from '../../accounts/logins.js';
import { originOf } from '../../base/origin.js';
import { InvalidField } from '../../base/schema.js';
import { unlessClosed } from '../../browser/cdp.js';
import { recordSession } from '../../browser/recording/in-session.js';
import type { Recording } from '../../browser/recording/recording.js';
import { stepsOf } from '../../definition/definition.js';
import { urlProblem } from '../../definition/rules.js';
import { asLiteral, renderUrl } from '../../definition/template.js';
import { open } from '../../engine/steps/navigate.js';
import { requireSignedIn } from '../../engine/waiting.js';
import { isSafeForSecrets } from '../../vault/vault.js';
import type { Action, ActionContext, ActionResult } from '../guided/action.js';
import { freeAccountName } from '../guided/actions/sign-in.js';
import { copyOf, saveDraft } from '../guided/draft.js';
import { examplesOf } from '../guided/examples.js';
import { adopt } from './adopt-steps.js';
import { type Interpretation, interpret } from './interpret.js';
import { checkDemonstration } from './test-steps.js';

const INVITATION =
  'Do the chore once, as you always do; what you save is really saved. The bar at the foot of the page marks data or proof, and ends it with "Done".';

/** The owner's only account at the site. An agent names the one that it wants. */
async function obviousAccount({ services, caller }: ActionContext, url: string): Promise<string | undefined> {
  const accounts = caller.isOwner ? await services.accounts.all() : [];
  const [only, other] = accounts.filter((account) => homesOf(account).includes(originOf(url) ?? ''));
  return other ? undefined : only?.name;
}

/** Brings the draft's browser to where the chore begins. `url` is for a draft that has no first step yet. */
export async function goToStart(
  context: ActionContext,
  url: string | undefined,
  account: string | undefined,
): Promise<string> {
  const { services, draft, draftBrowser } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const [first] = stepsOf(definition);
  const address = url ?? (first?.do === 'navigate' ? renderUrl(first.url, examplesOf(definition)) : undefined) ?? '';
  const problem = urlProblem(address);
  if (problem) throw new InvalidField('url', problem, 'Give the address at which the chore begins.');
  if (!first) definition.pages = [{ name: 'Start', steps: [{ do: 'navigate', id: 's1', url: asLiteral(address) }] }];
  definition.account = account ?? definition.account ?? (await obviousAccount(context, address));
  await draftBrowser.close();
  await draftBrowser.prepare(context, work, true);
  await draftBrowser.widen(context, definition, originOf(address));
  const { accountSession } = draftBrowser;
  if (definition.account === undefined)
    await accountSession.passing(() => accountSession.session.tab.goto(address, accountSession.session.rules.replyMs));
  else
    await accountSession.signedIn(() =>
      open(draftBrowser.execution, address).then(() => requireSignedIn(draftBrowser.execution)),
    );
  draft.state.work = work;
  await saveDraft(services.db, draft);
  return address;
}

/** The login that the person has made is kept, with no password. */
async function accountFor(
  context: ActionContext,
  { signIn, notes }: Interpretation,
  url: string,
): Promise<string | undefined> {
  const { services, draft, draftBrowser } = context;
  const { session, loginState } = draftBrowser.accountSession;
  if (!signIn) return draft.state.work.definition.account;
  if (loginState) return unlessClosed(loginState.saveNewLogin()).then(() => loginState.account.name);
  const origin = originOf(url) ?? '';
  if (!isSafeForSecrets({ origin, allow_http: false })) {
    notes.push(
      `The site is not encrypted, so no account was made. "wbt account add NAME --url ${url} --allow-http" makes one.`,
    );
    return undefined;
  }
  const plan = { sign_in: { url }, origin, origins: signIn, by_hand: true };
  const account = await services.accounts.put(await freeAccountName(services, origin), plan);
  const login = await unlessClosed(session.login());
  if (login) await services.logins.save(account, login);
  return account.name;
}

/** Makes a draft of a recording in the draft's own browser, and tries it. */
export async function learnFrom(
  context: ActionContext,
  recording: Recording,
  url: string,
  { notes = [] as string[], wasSent = true } = {},
): Promise<ActionResult> {
  const { draft, draftBrowser } = context;
  const { session } = draftBrowser.accountSession;
  learnTokens(session.redactor, await unlessClosed(session.login()));
  const onlyReads = !draft.state.isUnnamed && draft.state.work.definition.wbt_type === 'getting_data';
  const meaning = interpret(session.redactor.clean(recording.entries), onlyReads);
  const known = { ...meaning, notes: [...notes, ...meaning.notes], landing: wasSent ? meaning.landing : undefined };
  await adopt(context, known, url, () => accountFor(context, known, url)).finally(() => draftBrowser.close());
  return checkDemonstration(context);
}

export const demonstrate: Action = async (context, { url, account }) => {
  // The test can wait for the owner, and the call is then repeated.
  if (context.draft.state.work.demonstration?.isUnchecked) return checkDemonstration(context);
  const address = await goToStart(context, url, account);
  const { session, ownerHelp } = context.draftBrowser.accountSession;
  session.beginActivity(true);
  const demonstration = session.isVisible ? ('window' as const) : ('live_view' as const);
  const subject = { draft_id: context.draft.id, origins: [originOf(address) ?? ''], demonstration };
  const recording = await recordSession(session, async (growing) => {
    const isOver = async (): Promise<boolean> => growing.isDone;
    // Closing the window is as good as "Done".
    await ownerHelp
      .waitForOwner({ kind: 'takeover', why: INVITATION, place: 'form', subject, isOver })
      .catch((error) => (session.isAlive || session.rules.signal?.aborted ? Promise.reject(error) : undefined));
  });
  return learnFrom(context, recording, address);
};
