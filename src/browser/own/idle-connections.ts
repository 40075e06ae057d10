import { Deadline } from '../../base/deadline.js';
import { unlessClosed } from '../cdp.js';
import type { Connection } from './connection.js';

const CLOSING_MS = 3000;
const AGAIN_MS = 10;
/** The page does not confirm the closing, but Chrome answers a later question only after it. */
const CLOSING = `chrome.send('closeIdleSockets');
  import('chrome://resources/js/cr.js').then(({ sendWithPromise }) => sendWithPromise('hstsQuery', 'wbt.invalid'))`;

/**
 * Presses "Close idle sockets" in a page that has no tab. It is the one way to take connections from a running Chrome
 * that breaks none of the owner's requests.
 */
export async function closeIdleConnections(connection: Connection): Promise<void> {
  const page = { url: 'chrome://net-internals', hidden: true, background: true };
  const { targetId } = await connection.send('Target.createTarget', page);
  try {
    const { sessionId } = await connection.send('Target.attachToTarget', { targetId, flatten: true });
    const deadline = new Deadline(CLOSING_MS);
    for (;;) {
      const closing = connection.send('Runtime.evaluate', { expression: CLOSING, awaitPromise: true }, `${sessionId}`);
      const reply = await deadline.race(unlessClosed(closing));
      if (reply && !reply.exceptionDetails) return;
      await deadline.race(new Deadline(AGAIN_MS).elapse());
    }
  } finally {
    void unlessClosed(connection.send('Target.closeTarget', { targetId }));
  }
}
