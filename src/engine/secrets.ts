import { stringsIn } from '../base/json.js';
import { MASK, Secret } from '../base/secret.js';
import { valueAsText, valueNamed } from '../definition/inputs.js';
import { referencesOfStep } from '../definition/rules.js';
import type { Step, StepOf } from '../definition/steps.js';
import { dataAt, type Reference, referencesIn, renderValue } from '../definition/template.js';
import type { Execution } from './execution.js';
import { StepFailure } from './failure.js';
import type { SecretName } from './host.js';
import type { Handle, PageContext } from './page-context.js';

const WORDS: Record<SecretName, string> = { username: 'user name', password: 'password' };

/** Asks for a secret for the origin of the very frame that will get it, and types it there and nowhere else. */
export async function enterSecret(
  { host, session }: PageContext,
  { frame, ref }: Handle,
  name: SecretName,
): Promise<string> {
  const { origin } = frame;
  const secret = await host.secret?.(name, origin);
  if (!secret) throw new StepFailure('broken', 'Only a sign-in can use a secret.');
  if (name === 'password') session.redactor.add(secret);
  session.activity.hasActed = true;
  if (!(await frame.call('typeSecret', ref, origin, secret.reveal(), name === 'password'))) {
    const kind = name === 'password' ? 'visible password box' : 'visible text box';
    throw new StepFailure(
      'broken',
      `The ${WORDS[name]} was not entered: it goes only into a ${kind} that takes all of it.`,
    );
  }
  await session.tab.press('Shift');
  return `Entered the ${WORDS[name]}.`;
}

export async function unsealFor({ values, collected, host }: Execution, step: Step): Promise<void> {
  for (const name of new Set(referencesOfStep(step).map((reference) => reference.name))) {
    const value = valueNamed(values, name);
    if (value !== undefined && !Object.hasOwn(collected, name)) values[name] = await host.unseal(value);
  }
}

export const WAS_MASKED = 'It was collected with a secret in it, which is not kept beyond its page.';

export function holdsMask(value: unknown): boolean {
  return stringsIn(value).some((text) => text.includes(MASK));
}

/** What an earlier session has collected was stored masked, and the mask must not be entered in its place. */
export function requireUnmasked({ values, options }: Execution, step: Step): void {
  if (!['fill', 'navigate', 'call'].includes(step.do) || !options.inputNames) return;
  const isMasked = (reference: Reference): boolean =>
    !options.inputNames?.includes(reference.name) && holdsMask(dataAt(reference, values));
  const lost = referencesOfStep(step).find(isMasked);
  if (lost) throw new StepFailure('failed', `{{${lost.name}}} cannot be used. ${WAS_MASKED}`);
}

/** Whatever is typed into a password box is a secret, wherever it came from. */
export async function keepSecret({ session, host, values }: Execution, { value }: StepOf<'fill'>): Promise<void> {
  session.redactor.add(new Secret(valueAsText(renderValue(value, values))));
  for (const { name } of referencesIn(value)) await host.noteSecret?.(name);
}

/** For what leaves the engine. A site can have made a token a moment ago, but only a long word can be one. */
export async function masked<T>({ session, host }: PageContext, value: T): Promise<T> {
  if (stringsIn(value).some((text) => /[\w+=%-]{16}/.test(text))) await host.learnTokens();
  return session.redactor.clean(value);
}
