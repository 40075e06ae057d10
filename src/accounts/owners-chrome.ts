import { OWNER } from '../access/caller.js';
import { Deadline } from '../base/deadline.js';
import type { Session } from '../browser/session.js';
import type { Account } from '../store/accounts.js';
import type { WaitListener } from './owner-help.js';
import type { AccountSessionServices } from './services.js';

/** Chrome lets WBT in within this time, or it is asking the owner. */
const UNASKED_MS = 1500;
const TOPIC = 'chrome_asks';

/** Opens a session in the owner's Chrome. While Chrome asks them about that, so does a request. */
export async function openOwnersChrome(
  { logins: { browsers }, requests }: AccountSessionServices,
  account: Account,
  waitListener: WaitListener | undefined,
): Promise<Session> {
  const opening = browsers.openOwn();
  const ended = Promise.allSettled([opening]);
  if ((await new Deadline(UNASKED_MS).attempt(ended)) || !browsers.isOwnAsking) return opening;
  try {
    const request = await requests.ask({
      kind: 'chrome',
      topic: TOPIC,
      client: waitListener?.client ?? OWNER.name,
      message: 'Your Chrome is asking "Allow remote debugging?". That is WBT: press Allow there, within two minutes.',
      subject: { account: account.name, wbt: waitListener?.wbt },
    });
    await waitListener?.waitsFor(request);
    await ended;
    await waitListener?.waitsFor(undefined);
    return await opening;
  } catch (error) {
    void Promise.allSettled([opening.then((session) => session.close())]);
    throw error;
  } finally {
    await requests.withdraw(({ topic }) => topic === TOPIC);
  }
}
