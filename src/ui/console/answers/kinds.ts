import type { JSX } from 'preact';
import type { IconName } from '../components/icon.js';
import type { RequestKind, RequestView } from '../server/types.js';
import { ApprovalAnswer } from './approval.js';
import { CodeAnswer } from './code.js';
import { type AnswerProps, ChangeAnswer, ChromeAnswer, DecisionAnswer } from './decision.js';
import { AccessAnswer, ResendAnswer, RestoreAnswer } from './restore.js';
import { SecretAnswer } from './secret.js';
import { SiteToolAnswer } from './site-tool.js';
import { TakeoverAnswer } from './takeover.js';

interface Kind {
  title: string;
  icon: IconName;
  Answer(props: AnswerProps): JSX.Element;
  /** Said once it has been approved. */
  done: string;
  /** Said once it has been rejected, where that word would mislead. */
  declined?: string;
}

export const KINDS: Record<RequestKind, Kind> = {
  access: {
    title: 'Who may still connect?',
    icon: 'lock',
    Answer: AccessAnswer,
    done: 'Those you kept can connect again',
    declined: 'All of them are revoked',
  },
  approval: { title: 'Approve a run', icon: 'play', Answer: ApprovalAnswer, done: 'Approved' },
  change: { title: 'Approve a change', icon: 'tool', Answer: ChangeAnswer, done: 'Approved' },
  chrome: { title: 'Waiting for your Chrome', icon: 'globe', Answer: ChromeAnswer, done: 'Chrome is there' },
  code: { title: 'Enter a sign-in code', icon: 'code', Answer: CodeAnswer, done: 'The code was passed on' },
  grant: { title: 'Lend an account', icon: 'user', Answer: DecisionAnswer, done: 'Approved' },
  origin: { title: 'Allow a site', icon: 'globe', Answer: DecisionAnswer, done: 'Approved' },
  publish: { title: 'Publish a tool', icon: 'tool', Answer: ChangeAnswer, done: 'Approved' },
  resend: { title: 'May have been sent already', icon: 'help', Answer: ResendAnswer, done: 'Approved' },
  restore: {
    title: 'Was anything sent after the backup?',
    icon: 'history',
    Answer: RestoreAnswer,
    done: 'The checks have ended',
    declined: 'WBT goes on looking before it writes',
  },
  secret: { title: 'Store a password', icon: 'lock', Answer: SecretAnswer, done: 'Stored, encrypted' },
  site_tool: { title: 'Allow a site’s tool', icon: 'globe', Answer: SiteToolAnswer, done: 'Allowed' },
  takeover: { title: 'Take over a page', icon: 'pointer', Answer: TakeoverAnswer, done: 'WBT has the page again' },
};

export function titleOf({ kind, wbt, account, demonstration, is_of_field, call }: RequestView): string {
  if (demonstration) return is_of_field ? 'Show the field' : 'Show the chore';
  const about = wbt ?? call?.tool ?? account;
  return about ? `${KINDS[kind].title}: ${about}` : KINDS[kind].title;
}
