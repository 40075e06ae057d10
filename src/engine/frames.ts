import { originOf } from '../base/origin.js';
import { Gone } from '../browser/cdp.js';
import type { Frame } from '../browser/frame.js';
import { StepFailure } from './failure.js';
import type { PageContext } from './page-context.js';

export function offOrigin(origin: string): StepFailure {
  if (!originOf(origin)) return new StepFailure('failed', 'The browser shows no web page: the last one did not load.');
  return new StepFailure('broken', `The site led to ${origin}, which this WBT may not use.`, { origin });
}

/** Throws if the current step has led the tab to an address that it may not load. */
export function requireNotLedAway({ session }: PageContext): void {
  const refused = session.activity.blocked.find(({ isTop }) => isTop);
  if (refused) throw offOrigin(originOf(refused.url) ?? refused.url);
}

/** Asks every frame that the WBT may use. The answer of any other frame is dropped unread. */
export async function survey<T>(
  { session, host }: PageContext,
  ask: (frame: Frame) => Promise<T>,
): Promise<{ frame: Frame; answer: T }[]> {
  const { tab } = session;
  const answers: { frame: Frame; answer: T }[] = [];
  for (const frame of await tab.frames()) {
    try {
      const answer = await ask(frame);
      // The origin is read after the call, so that it is the origin of the document that answered.
      const { origin } = frame;
      if (await host.mayAct(origin)) answers.push({ frame, answer });
      else if (frame === tab.main) throw offOrigin(origin);
    } catch (error) {
      if (!(error instanceof Gone) || frame === tab.main) throw error;
    }
  }
  return answers;
}

/** The origins of the frames that were left out of the last survey. */
export async function foreignFrames({ session, host }: PageContext): Promise<string[]> {
  const origins = new Set([...session.unloadedFrames.values()].map((url) => new URL(url).origin));
  for (const frame of await session.tab.frames()) {
    if (originOf(frame.origin) && !(await host.mayAct(frame.origin))) origins.add(frame.origin);
  }
  return [...origins];
}

export async function pageText(context: PageContext): Promise<string> {
  const answers = await survey(context, (frame) => frame.call('pageLines'));
  return answers.flatMap(({ answer }) => answer).join(' ');
}

/** Where the tab is, for a testing point. A foreign page's title is not read. While teaching, the address is a fact of its own. */
export async function whereabouts({
  session,
  host,
  options,
}: PageContext & { options?: { isTeaching?: boolean } }): Promise<string> {
  const { main } = session.tab;
  const { url, name } = await main.call('whereabouts');
  if (!(await host.mayAct(main.origin))) return `a page of ${main.origin}`;
  if (!name) return url;
  return options?.isTeaching ? `"${name}"` : `"${name}" (${url})`;
}
