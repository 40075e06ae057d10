import { clientInWords } from '../access/caller.js';
import { checkSecrets } from '../accounts/accounts.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { type Account, secretNames } from '../store/accounts.js';
import { addGrant } from '../store/permissions.js';
import { latestOnTopic, type OwnerRequest } from '../store/requests.js';
import { unfinishedRuns } from '../store/runs.js';
import { type Credentials, tidySealed } from '../vault/sealing/sealing.js';
import { SealingError } from '../vault/sealing/token.js';
import { type Answered, howToGoOn, STILL_WAITS } from './answers.js';
import type { Call, Services } from './operation.js';
import { accountFor, requestsMetBy, resumeWaitingWork, storeSecrets, withAccountLock } from './store-secrets.js';

/**
 * Answering a `secret` request with a sealed text. Anyone can seal values of their own to a public key, so from an agent
 * it proves nothing about the owner's will.
 */

interface Opened {
  request: OwnerRequest;
  name: string;
  origin: string;
  credentials: Credentials;
  sealed: string;
}

const TAIL_SHOWN = 16;

const REFUSALS: Record<SealingError['reason'], [string, string]> = {
  absent: [
    'That is not a sealed text, which starts with "wbtsealed1".',
    "The person gets one from the request's form. Never pass on a password in clear.",
  ],
  damaged: ['The sealed text is cut short or was changed on its way.', 'Copy it again, whole, up to its final "0".'],
  foreign: [
    'The text was sealed for another request, site or server.',
    "Ask the person to seal it again, with this request's form_file or seal.",
  ],
  malformed: [
    'The sealed text opens, but does not hold a user name and a password.',
    'docs/sealing.md says what it must hold.',
  ],
};

async function open({ db, vault, accounts }: Services, request: OwnerRequest, text: string): Promise<Opened> {
  const { account: name = '', origins: [origin = ''] = [], plan } = request.subject;
  try {
    const credentials = await vault.openSealed({ origin, requestId: request.id }, text);
    checkSecrets(credentials);
    const account = await accounts.find(name);
    const keepsUsername = account?.origin === origin && (await secretNames(db, account.id)).includes('username');
    if (!credentials.username && !keepsUsername && !(plan ?? account)?.sign_in.password_only)
      throw new WbtError('invalid_arguments', 'The site asks for a user name too. Nothing was changed.', STILL_WAITS);
    return { request, name, origin, credentials, sealed: await tidySealed(text) };
  } catch (error) {
    if (!(error instanceof SealingError)) throw error;
    const [message, next] = REFUSALS[error.reason];
    throw new WbtError('invalid_arguments', `${message} Nothing was changed.`, `${next} ${STILL_WAITS}`);
  }
}

/** What storing it would do that only the owner may decide, to follow "That would". */
async function effectNeedingApproval(
  { db, vault, catalog }: Services,
  { request, name, origin, credentials }: Opened,
  account: Account | undefined,
): Promise<string | undefined> {
  const { plan } = request.subject;
  if (!account) {
    if (plan?.browser === 'own') return 'create it, to run in your own Chrome';
    if (plan?.allow_http) return 'create it, for a site that is not encrypted';
    const isInUse = catalog.all().some(({ definition }) => definition.account === name);
    return isInUse ? 'create it, and published WBTs would sign in with it' : undefined;
  }
  if (account.origin !== origin)
    return `move it from ${account.origin} to ${origin}, and delete the secrets that it has`;
  if (account.by_hand || account.browser === 'own') return 'give a password to an account that you sign in to yourself';
  const stored = await secretNames(db, account.id);
  // A password is never compared: the answer would tell an agent whether its guess was right.
  const username = (await vault.release(account, 'username', origin))?.reveal();
  const isSamePerson = !username || !credentials.username || username === credentials.username;
  const isHarmless = isSamePerson && stored.every((secret) => secret === 'username');
  return isHarmless ? undefined : 'replace the sign-in that it has';
}

/** Keeps the text, still sealed, in a yes-or-no request. It takes the place of any earlier one. */
async function askOwner({ services, caller }: Call, opened: Opened, effect: string): Promise<Answered> {
  const { request, name, origin, sealed } = opened;
  await services.requests.withdraw(({ subject }) => subject.sealed_for === request.id);
  const asked = await services.requests.ask({
    kind: 'change',
    topic: topicOf(opened),
    client: caller.name,
    message: `${clientInWords(caller.name)} passed on a sealed password for ${origin}, for the account "${name}". Storing it would ${effect}. Approve only if you sealed it yourself; the text ends in ${sealed.slice(-TAIL_SHOWN)}.`,
    subject: { account: name, origins: [origin], sealed_for: request.id, sealed },
  });
  const view = services.requests.viewOf(asked);
  return {
    request_id: request.id,
    kind: request.kind,
    status: 'waiting',
    message: 'The text is good, but nothing is stored until the owner says yes.',
    request: view,
    next: `Show the person the request's message; they answer at its url or with "${view.command}". Do not send the text again. Then: ${howToGoOn(await waitingRun(services, request, caller.name))}`,
  };
}

function topicOf({ sealed }: Opened): string {
  return `sealed ${fingerprint(sealed)}`;
}

async function waitingRun({ db }: Services, { id }: OwnerRequest, client: string): Promise<string | undefined> {
  const runs = await unfinishedRuns(db, id);
  return (runs.find((run) => run.client === client) ?? runs[0])?.id;
}

/** An origin that nobody has allowed is left out, so that the creator goes on to ask the owner for it. */
async function grantProvisionally({ db, sites }: Services, { subject }: OwnerRequest, account: Account): Promise<void> {
  if (!subject.draft_id) return;
  for (const origin of subject.origins ?? [])
    if (await sites.isOpen(origin)) await addGrant(db, subject.draft_id, account.id, [origin], true);
}

/** What comes with the secrets: all that the request asks for, a provisional grant, or no more than its origin. */
type Consent = 'full' | 'provisional' | 'origin' | 'none';

async function store(call: Call, opened: Opened, consent: Consent): Promise<Answered> {
  const { services, caller } = call;
  const { request, name, origin, credentials } = opened;
  const run_id = await waitingRun(services, request, caller.name);
  const account = await accountFor(services, name, origin, request.subject.plan);
  await storeSecrets(services, account, credentials);
  if (consent === 'provisional') await grantProvisionally(services, request, account);
  if (consent === 'origin') await services.sites.allow([origin]);
  // Other drafts that waited for these secrets ask for their grants when they go on.
  for (const met of await requestsMetBy(services, account))
    await resumeWaitingWork(call, met, consent === 'full' && met.id === request.id);
  await services.forms.refresh();
  const message = `Stored, encrypted, for ${origin} alone.`;
  return { request_id: request.id, kind: request.kind, status: 'approved', run_id, message, next: howToGoOn(run_id) };
}

export async function answerWithSealed(
  call: Call,
  { id, kind, subject }: OwnerRequest,
  text: string,
): Promise<Answered> {
  const { services, caller } = call;
  if (kind !== 'secret')
    throw new WbtError('invalid_arguments', `Request ${id} does not ask for a secret.`, STILL_WAITS);
  return withAccountLock(subject.account ?? '', async () => {
    const opened = await open(services, await services.requests.waiting(id), text);
    if (caller.rights.includes('answer')) return store(call, opened, 'full');
    const earlier = await latestOnTopic(services.db, topicOf(opened));
    if (earlier) {
      const next =
        earlier.status === 'pending'
          ? `It waits for the owner's yes, in request ${earlier.id}.`
          : 'It was not accepted. Ask the person what they want instead.';
      throw new WbtError('conflict', 'This sealed text was passed on before. Nothing was changed.', next);
    }
    const account = await services.accounts.find(opened.name);
    const effect = await effectNeedingApproval(services, opened, account);
    if (effect) return askOwner(call, opened, effect);
    return store(call, opened, account ? 'none' : 'provisional');
  });
}

/** The owner's yes to a text that an agent passed on. It stores the secrets, and grants nothing. */
export function approveSealed(call: Call, { id, kind, subject }: OwnerRequest): Promise<Answered> {
  const { services, caller } = call;
  return withAccountLock(subject.account ?? '', async () => {
    const asked = await services.requests.waiting(id);
    const opened = await open(
      services,
      await services.requests.waiting(subject.sealed_for ?? ''),
      subject.sealed ?? '',
    );
    const answered = await store(call, opened, 'origin');
    await services.requests.close(services.db, asked, 'approved', caller.name);
    return { ...answered, request_id: id, kind };
  });
}
