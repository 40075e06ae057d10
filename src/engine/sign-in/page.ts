import { originOf, pageAddress } from '../../base/origin.js';
import type { Frame } from '../../browser/frame.js';
import type { Part, SignInForm } from '../../injected/sign-in-form.js';
import type { Execution } from '../execution.js';
import { survey } from '../frames.js';
import type { Handle } from '../page-context.js';

export type Box = Handle & { label: string };

export interface SignInPage extends SignInForm<Box> {
  /** The origin of the frame with the sign-in form. The WBT may not be allowed to use it yet. */
  origin: string;
}

/** For looking only: a sign-in has to be recognised on whichever origin it is, before that origin is confirmed. */
export function peeking(execution: Execution): Execution {
  return { ...execution, host: { ...execution.host, mayAct: async () => true } };
}

function inFrame(frame: Frame, form: SignInForm): SignInPage {
  const boxOf = (part: Part): Box => ({ ...part, frame });
  const { username, password, button, entrance, provider, onward, skip, code } = form;
  return {
    ...form,
    origin: frame.origin,
    username: username && boxOf(username),
    password: password && boxOf(password),
    button: button && boxOf(button),
    entrance: entrance && boxOf(entrance),
    provider: provider && boxOf(provider),
    onward: onward && boxOf(onward),
    skip: skip && boxOf(skip),
    remember: form.remember.map(boxOf),
    code: code && { ...code, boxes: code.boxes.map(boxOf) },
  };
}

/** What the tab asks for, in whichever frame. A frame of another origin counts last, and only if `isFrameRead`. */
export async function readSignInPage(
  execution: Execution,
  isFrameRead: (origin: string) => boolean = () => true,
): Promise<SignInPage> {
  const answers = await survey(peeking(execution), (frame) => frame.call('signInForm'));
  const [main, ...inner] = answers.map(({ frame, answer }) => inFrame(frame, answer));
  if (!main) throw new Error('The tab has no frame.');
  const areOwn = await Promise.all(inner.map(({ origin }) => execution.host.mayAct(origin)));
  const own = [main, ...inner.filter((_page, index) => areOwn[index])];
  const canSignOut = own.some((page) => page.canSignOut);
  const foreign = inner.filter(
    (page) => !own.includes(page) && !canSignOut && originOf(page.origin) && isFrameRead(page.origin),
  );
  const asking = (pages: SignInPage[]): SignInPage | undefined =>
    pages.find(({ password }) => password) ??
    pages.find(({ username, code, approval }) => username || code || approval);
  return { ...(asking(own) ?? asking(foreign) ?? main), canSignOut };
}

/** Whether the page asks for a sign-in (`form`), only offers one (`entrance`), or neither. */
export function signInShownBy(
  { session }: Execution,
  page: SignInPage,
  formUrl?: string,
): 'form' | 'entrance' | undefined {
  if (session.challenge?.isTop) return 'form';
  // Forms that add a user or change a password have a password box too.
  const isKnownPage = formUrl !== undefined && pageAddress(session.tab.url) === pageAddress(formUrl);
  const isLikely = page.isOnTheWayIn && !page.canSignOut;
  if ((page.password || page.username) && (page.saysSignIn || page.saysExpired || isKnownPage || isLikely))
    return 'form';
  return page.entrance || (page.provider && (isLikely || page.isQuestion)) ? 'entrance' : undefined;
}

export async function signInShown(execution: Execution): Promise<'form' | 'entrance' | undefined> {
  return signInShownBy(execution, await readSignInPage(execution, () => false));
}
