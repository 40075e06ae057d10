import type { Question } from '../requests/requests.js';
import type { RequestSubject } from '../store/records.js';
import type { NeedsSecret } from './accounts.js';

export function secretsWanted(origin: string, hasUsername = false): string {
  if (hasUsername) return `Give your password for ${origin}. The user name stays, unless you give another.`;
  return `Give your user name and password for ${origin}.`;
}

/** One request for all the runs that wait for an account. With a `plan`, the password is for that plan's origin. */
export function secretQuestion(
  account: { name: string; origin: string },
  client: string,
  reason: string,
  { screenshot, plan, hasUsername }: NeedsSecret['extra'] = {},
): Question {
  const { origin } = plan ?? account;
  const subject: RequestSubject = { account: account.name, origins: [origin], plan };
  const message = `${reason} ${secretsWanted(origin, hasUsername)}`;
  return { kind: 'secret', topic: `secret ${account.name} ${origin}`, client, message, subject, screenshot };
}
