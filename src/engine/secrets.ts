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
