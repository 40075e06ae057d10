import { unlessClosed } from '../cdp.js';
import type { Session } from '../session.js';
import { Recording } from './recording.js';

const LOOK_MS = 300;

/** Records in every tab and frame that a session has or gets, for as long as `during` takes. */
export async function recordSession(
  session: Session,
  during: (recording: Recording) => Promise<unknown>,
  isOfOneField = false,
): Promise<Recording> {
  const recording = new Recording(isOfOneField);
  async function listen(): Promise<void> {
    for (const tab of session.openTabs) {
      await recording.listenTo(tab.main.cdp, tab.id, true);
      for (const { cdp } of await tab.frames()) await recording.listenTo(cdp, tab.id, false);
    }
  }
  await listen();
  const again = (): unknown => unlessClosed(listen());
  // Nothing announces a frame that has changed its process.
  const timer = setInterval(again, LOOK_MS);
  const stopListening = session.changed.listen(again);
  try {
    await during(recording);
  } finally {
    clearInterval(timer);
    stopListening();
    await recording.finish();
  }
  return recording;
}
