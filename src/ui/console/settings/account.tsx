import type { JSX } from 'preact';
import { KINDS } from '../answers/kinds.js';
import { Button, LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Facts } from '../components/facts.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Empty, ErrorNotice, Notice, Pending } from '../components/states.js';
import { timeInWords } from '../components/time.js';
import { replacePath } from '../location.js';
import { ask } from '../server/client.js';
import type { RequestView } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { AccountGrants } from './account-grants.js';
import { ACCOUNTS, type Account, STATES, StateBadge, useAccounts } from './account-state.js';
import { Secrets } from './secrets.js';
import { type SigningIn, useSignIn } from './use-sign-in.js';

export function NoSuchAccount({ name }: { name: string }): JSX.Element {
  const add = <LinkButton path={`/settings/new-account?name=${name}`}>Add it</LinkButton>;
  return (
    <Empty icon="user" title={`There is no account “${name}”`} actions={add}>
      It has been removed, or was never added.
    </Empty>
  );
}

function wayInWords(account: Account): string {
  if (account.browser === 'own') return 'In your own Chrome';
  if (account.by_hand)
    return account.stored.includes('password')
      ? 'By hand. To use the stored password again, choose Change.'
      : 'By hand';
  return account.stored.includes('totp') ? 'With a password and an authenticator key' : 'With a password';
}

function Outcome({ account, signingIn }: { account: Account; signingIn: SigningIn }): JSX.Element | null {
  const { isBusy, error, message } = signingIn;
  if (isBusy) return <Notice tone="neutral" title="Signing in…" />;
  if (message && account.state === 'signed_in') return <Notice tone="good" title={message} />;
  if (error?.code !== 'sign_in_failed') return <ErrorNotice error={error} />;
  return (
    <Notice tone="bad" title={error.message}>
      {account.refusal || account.doubt ? 'Store the password' : 'Try again later'}, change the sign-in, or sign in by
      hand.
    </Notice>
  );
}

function AccountStatus({ account, signingIn }: { account: Account; signingIn: SigningIn }): JSX.Element {
  const { name, url, origin, origins, refusal, doubt, resumes_at, signed_in_at, stored, missing } = account;
  const site = new URL(url).origin;
  const canTry = missing.length === 0 && stored.includes('password') && !account.by_hand && !refusal && !doubt;
  const others = origins.filter((other) => other !== site && other !== origin);
  return (
    <Panel title="Sign-in" lead={STATES[account.state].meaning} aside={<StateBadge account={account} />}>
      <Facts
        facts={[
          ['Page', url],
          ['Password goes to', origin === site ? undefined : origin],
          ['Also passes', others.join('\n') || undefined],
          ['How', wayInWords(account)],
          ['Last signed in', signed_in_at && timeInWords(signed_in_at)],
          ['The site said', signingIn.error ? undefined : refusal],
          ['What happened', signingIn.error ? undefined : doubt],
          ['The site is busy until', resumes_at && timeInWords(resumes_at)],
        ]}
      />
      <Outcome account={account} signingIn={signingIn} />
      <div class="actions">
        {canTry && (
          <Button tone="primary" disabled={signingIn.isBusy} onClick={() => signingIn.begin(false)}>
            Sign in now
          </Button>
        )}
        <Button
          tone={missing.length === 0 && !canTry ? 'primary' : 'plain'}
          disabled={signingIn.isBusy}
          onClick={() => signingIn.begin(!doubt)}
        >
          Sign in by hand
        </Button>
        <LinkButton path={`${ACCOUNTS.path}/${name}/change`}>Change</LinkButton>
      </div>
    </Panel>
  );
}

/** Storing a password or signing in answers a request for it, so the owner must see what that agrees to. */
function AlsoAnswered({ request }: { request: RequestView }): JSX.Element {
  return (
    <Notice tone="warning" title="Saving a password or signing in also says yes to this request">
      <p class="message">{request.message}</p>
      <a href={`#/requests/${request.id}`}>Open the request</a>
    </Notice>
  );
}

function Removal({ name }: { name: string }): JSX.Element {
  const wbts = useQuery('wbt_list', { limit: 200 }, ['catalog']).reply?.body.wbts ?? [];
  const users = wbts.filter(({ account }) => account === name);
  const remove = (): Promise<void> => ask('account_remove', { name }).then(() => replacePath(ACCOUNTS.path));
  return (
    <>
      {users.length > 0 && (
        <Panel title="Used by">
          <ul class="tool-links">
            {users.map((wbt) => (
              <li key={wbt.name}>
                <a href={`#/tools/${wbt.name}`}>{wbt.name}</a>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <div class="actions">
        <ConfirmButton
          label="Remove this account"
          verb="Remove"
          icon="trash"
          question={`Remove “${name}”?`}
          onConfirm={remove}
        >
          WBT forgets its password and its saved sign-in. Nothing changes at the site. Runs that wait for it are
          stopped, and tools that use it cannot run until you add it again.
        </ConfirmButton>
      </div>
    </>
  );
}

export function AccountPage({ id: name }: { id: string }): JSX.Element {
  const query = useAccounts();
  const account = query.reply?.body.accounts.find((candidate) => candidate.name === name);
  const signingIn = useSignIn(name, account?.signed_in_at);
  const waiting = useQuery('wbt_requests', {}, ['requests']).reply?.body.requests ?? [];
  const requests = waiting.filter((request) => request.account === name);
  const asked = requests.find(({ kind }) => kind === 'takeover' || kind === 'code');
  function signInAtTop(): void {
    scrollTo(0, 0);
    signingIn.begin(false);
  }
  const Answer = asked && KINDS[asked.kind].Answer;
  return (
    <Page title={name} parent={ACCOUNTS} isWide={asked?.kind === 'takeover'}>
      {!query.reply && <Pending query={query} />}
      {query.reply && !account && <NoSuchAccount name={name} />}
      {asked && signingIn.isInWindow && <p class="lead">The page is also open in a window on WBT’s computer.</p>}
      {Answer && <Answer key={asked.id} request={asked} />}
      {account && (
        <div class="stack" hidden={asked !== undefined}>
          {requests.map((request) => request.kind === 'secret' && <AlsoAnswered key={request.id} request={request} />)}
          <AccountStatus account={account} signingIn={signingIn} />
          {account.browser !== 'own' && <Secrets account={account} onComplete={signInAtTop} />}
          <AccountGrants name={name} />
          <Removal name={name} />
        </div>
      )}
    </Page>
  );
}
