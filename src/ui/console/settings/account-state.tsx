import type { JSX } from 'preact';
import { Badge, type Tone } from '../components/states.js';
import type { BodyOf } from '../server/types.js';
import { type Query, useQuery } from '../server/use-query.js';

export type Account = BodyOf<'account_list'>['accounts'][number];

export const ACCOUNTS = { name: 'Accounts', path: '/settings/accounts' };

export const STATES: Record<Account['state'], { words: string; tone: Tone; meaning: string }> = {
  waiting: { words: 'Needs you', tone: 'warning', meaning: 'A sign-in is under way, and waits for you.' },
  needs_secrets: {
    words: 'Needs a password',
    tone: 'warning',
    meaning: 'Store the user name and the password, or sign in by hand.',
  },
  signed_in: { words: 'Signed in', tone: 'good', meaning: 'Tools use the saved sign-in until the site ends it.' },
  refused: {
    words: 'Refused',
    tone: 'bad',
    meaning: 'WBT does not send a password again that the site has refused. Store the right one, or sign in by hand.',
  },
  held_back: {
    words: 'Check the password',
    tone: 'warning',
    meaning: 'Two tries have failed. Store the password again if you are sure of it, or sign in by hand.',
  },
  signed_out: { words: 'Signed out', tone: 'neutral', meaning: 'The sign-in has ended. The next run signs in again.' },
  ready: { words: 'Not signed in yet', tone: 'neutral', meaning: 'The first run signs in, or you can try it now.' },
};

export function useAccounts(): Query<BodyOf<'account_list'>> {
  return useQuery('account_list', {}, ['settings', 'requests', 'runs', 'live_pages']);
}

export function StateBadge({ account }: { account: Account }): JSX.Element {
  const { tone, words } = STATES[account.state];
  return <Badge tone={tone}>{words}</Badge>;
}
