import { type Definition, originsOf } from '../../definition/definition.js';
import type { Question } from '../../requests/requests.js';
import { type Applicant, raiseRequest, requireOrigins, withOwnOrigin } from '../../runs/permission.js';
import type { Account } from '../../store/accounts.js';
import type { Lesson } from './lesson.js';

/** Asking the owner, on behalf of a draft. */

export function applicantOf({ services, caller, draft }: Lesson, definition = draft.state.work.definition): Applicant {
  const writes = definition.wbt_type === 'submitting_form' ? ', and its test submissions are real' : ' and click there';
  const warning = `Until that draft is finished it can see what you see there${writes}.`;
  return { services, caller, holderId: draft.id, aim: `teach ${definition.name}`, warning };
}

export function askOwner(lesson: Lesson, question: Omit<Question, 'client'>): Promise<never> {
  return raiseRequest(applicantOf(lesson), question);
}

export function originsWith(account: Account | undefined, definition: Definition): string[] {
  return withOwnOrigin(account, originsOf(definition));
}

export function requireAccess(lesson: Lesson, definition: Definition): Promise<Account | undefined> {
  return requireOrigins(applicantOf(lesson, definition), definition.account, originsOf(definition));
}
