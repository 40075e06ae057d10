import { fingerprint } from '../base/json.js';
import { pageAddress } from '../base/origin.js';
import { quote } from '../base/text.js';
import { unlessClosed } from '../browser/cdp.js';
import type { Session } from '../browser/session.js';
import { recognise, type Sighting, tokenMarks } from '../decide/person.js';
import { SomeoneElse } from '../engine/failure.js';
import { homesOf } from './accounts.js';
import type { LoginState } from './login-state.js';
import { entriesOf, tokensStampOf } from './logins.js';

/** In the owner's Chrome the login is theirs to change, so each page is asked who is signed in. */

async function sightingIn(session: Session, { account }: LoginState): Promise<Sighting | undefined> {
  const { main, url } = session.tab;
  const [marks, login] = await Promise.all([main.call('personMarks'), session.shownLogin()]);
  if (!homesOf(account).includes(main.origin)) return undefined;
  const all = session.redactor.clean({ ...marks, ...tokenMarks(entriesOf(login), Date.now()) });
  return { marks: all, page: fingerprint(pageAddress(url)), login: tokensStampOf(login) };
}

export async function requireSamePerson(session: Session, loginState: LoginState): Promise<void> {
  const sighting = await unlessClosed(sightingIn(session, loginState));
  if (!sighting || Object.keys(sighting.marks).length === 0) return;
  const { name, person } = loginState.account;
  const found = recognise(person, sighting);
  if ('person' in found) {
    if (fingerprint(found.person) !== fingerprint(person)) await loginState.update(found);
    return;
  }
  const [was, is] = [found.was, found.is].map((texts) => quote(texts.join(', ')));
  throw new SomeoneElse(
    `Your Chrome is signed in as someone else: the site shows ${is}, where the account "${name}" had ${was}. Sign in there as before, or use the Chrome profile that is, and run it again. If that is the right person, "wbt account login ${name}" tells WBT so.`,
  );
}
