import { Deadline } from '../base/deadline.js';
import { unlessClosed } from './cdp.js';
import type { Session } from './session.js';

async function captureCovered(session: Session): Promise<Buffer> {
  const { tab } = session;
  const frames = await tab.frames();
  try {
    for (const frame of frames) {
      const texts = await frame.call('shownTexts');
      const secret = texts.flatMap((text, index) => (session.redactor.finds(text) ? [index] : []));
      await frame.call('cover', secret);
    }
    const url = tab.url;
    const image = await tab.capture();
    if (tab.url !== url) throw new Error('The page changed after its secrets were covered.');
    return image;
  } finally {
    await Promise.all(frames.map((frame) => unlessClosed(frame.call('uncover'))));
  }
}

/** A JPEG of the current tab, in base64, with secrets covered. There is none when they could not be covered. */
export async function screenshot(session: Session): Promise<string | undefined> {
  // One at a time, or the end of one would uncover the secrets for the next.
  const taking = session.picturing.then(() => new Deadline(6000).attempt(unlessClosed(captureCovered(session))));
  session.picturing = taking;
  return (await taking)?.toString('base64');
}
