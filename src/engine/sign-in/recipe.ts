import type { Step } from '../../definition/steps.js';
import type { Target } from '../../definition/target.js';
import { wholeReference } from '../../definition/template.js';

const SECRETS_OF_STEPS = ['username', 'password', 'code'] as const;

/** How to sign in to one account. Whatever is left out is found on the page. */
export interface SignInRecipe {
  url: string;
  username_field?: Target;
  password_field?: Target;
  remember_field?: Target;
  code_field?: Target;
  /** Run after `url` has opened. They may do the whole sign-in, or only lead to the form. */
  steps?: Step[];
  /** The site asks through HTTP authentication, and has no form. */
  http_auth?: boolean;
  /** Its form asks for a password alone. */
  password_only?: boolean;
}

export function secretOf(step: Step): (typeof SECRETS_OF_STEPS)[number] | undefined {
  const name = step.do === 'fill' ? wholeReference(step.value)?.name : undefined;
  return SECRETS_OF_STEPS.find((secret) => secret === name);
}

/** A sign-in posts a form, but is not one of the owner's writes. */
function asHarmless(step: Step): Step {
  if (step.do !== 'submit') return { ...step, writes: false };
  const { id, target, key = 'Enter' } = step;
  return target && !step.key
    ? { do: 'click', id, target, writes: false }
    : { do: 'press', id, key, target, writes: false };
}

/** The steps that lead to the form, and those from the first that enters a secret. */
export function partsOf({ steps = [] }: SignInRecipe): { leading: Step[]; entering: Step[] } {
  const harmless = steps.map(asHarmless);
  const first = harmless.findIndex(secretOf);
  return first < 0
    ? { leading: harmless, entering: [] }
    : { leading: harmless.slice(0, first), entering: harmless.slice(first) };
}
