import type { Question } from '../requests/requests.js';
import type { AccountPlan, RequestSubject } from '../store/records.js';

export function secretsWanted(origin: string): string {
  return `Give your user name and password for ${origin}.`;
}

/** One request for all the runs that wait for an account. With a `plan`, the password is for that plan's origin. */
export function secretQuestion(
  account: { name: string; origin: string },
  client: string,
  reason: string,
  { screenshot, plan }: { screenshot?: string; plan?: AccountPlan } = {},
): Question {
  const { origin } = plan ?? account;
  const subject: RequestSubject = { account: account.name, origins: [origin], plan };
  const message = `${reason} ${secretsWanted(origin)}`;
  return { kind: 'secret', topic: `secret ${account.name} ${origin}`, client, message, subject, screenshot };
}
