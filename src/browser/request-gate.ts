import { originOf } from '../base/origin.js';
import { type Cdp, unlessClosed } from './cdp.js';
import type { DownloadCapture } from './download-capture.js';
import type { ChallengedRequest, Credentials } from './http-auth.js';

const HELD = ['Document', 'XHR', 'Fetch'];

export interface PausedRequest {
  url: string;
  method: string;
  isDocument: boolean;
  frameId: string;
  /** Empty when there is none; undefined when it cannot be read, as a file or a stream cannot. */
  body: string | undefined;
}

/** A session, as the gate sees it: it judges the requests of its own frames. */
export interface RequestGuard {
  readonly contextId: string | undefined;
  readonly frameIds: ReadonlySet<string>;
  readonly downloadCapture?: DownloadCapture;
  admits(request: PausedRequest): Promise<boolean>;
  isTop(frameId: string): boolean;
  /** `person` leaves the challenge to the browser's own prompt. */
  answerChallenge(request: ChallengedRequest): Promise<Credentials | 'person' | undefined>;
}

/** Guards a tab of the owner's Chrome, which has no relay to check addresses. Every request on its connection is its own. */
interface OwnChromeGuard extends RequestGuard {
  mayReach(url: string): Promise<boolean>;
}

type AuthResponse = { response: 'Default' | 'CancelAuth' | 'ProvideCredentials'; username?: string; password?: string };

function bodyOf(request: { hasPostData?: boolean; postDataEntries?: { bytes?: string }[] }): string | undefined {
  const { hasPostData, postDataEntries: parts = [] } = request;
  if (!hasPostData) return '';
  if (parts.length === 0 || parts.some(({ bytes }) => bytes === undefined)) return undefined;
  return Buffer.concat(parts.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))).toString();
}

function responseOf(answer: Credentials | 'person' | undefined): AuthResponse {
  if (answer === undefined) return { response: 'CancelAuth' };
  if (answer === 'person') return { response: 'Default' };
  return { response: 'ProvideCredentials', username: answer.username.reveal(), password: answer.password.reveal() };
}

/**
 * Holds each request for a document or for data until its session has judged it. It listens on the browser itself because
 * a tab's own session misses a pop-up's first request, and Playwright's routes miss redirects.
 */
export async function guardRequests(
  cdp: Cdp,
  guards: ReadonlySet<RequestGuard>,
  ownChrome?: OwnChromeGuard,
): Promise<void> {
  async function guardOf(frameId: string): Promise<RequestGuard | undefined> {
    const known = ownChrome ?? [...guards].find((guard) => guard.frameIds.has(frameId));
    if (known) return known;
    const target = await unlessClosed(cdp.send('Target.getTargetInfo', { targetId: frameId }));
    const contextId = target?.targetInfo.browserContextId;
    return [...guards].find((guard) => guard.frameIds.has(frameId) || (contextId && guard.contextId === contextId));
  }

  /** The frame may be in a pop-up that shows the very file that a session is waiting for. */
  async function downloadingGuardOf(frameId: string): Promise<RequestGuard | undefined> {
    await Promise.allSettled([...guards].map(({ downloadCapture }) => downloadCapture?.lookFor(frameId)));
    return [...guards].find((guard) => guard.frameIds.has(frameId));
  }

  async function letGo(requestId: string, url: string, interceptResponse = false): Promise<void> {
    const isReachable = !ownChrome || (await unlessClosed(ownChrome.mayReach(url)));
    if (isReachable) await cdp.send('Fetch.continueRequest', { requestId, interceptResponse });
    else await cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  }

  cdp.on('Fetch.requestPaused', async (event) => {
    const { requestId, frameId, request, resourceType } = event;
    if (!HELD.includes(resourceType)) {
      await unlessClosed(letGo(requestId, request.url));
      return;
    }
    const guard =
      (await guardOf(frameId)) ?? (resourceType === 'Document' ? await downloadingGuardOf(frameId) : undefined);
    if (event.responseStatusCode !== undefined || event.responseErrorReason !== undefined) {
      await unlessClosed<unknown>(
        guard?.downloadCapture?.pass(event) ?? cdp.send('Fetch.continueRequest', { requestId }),
      );
      return;
    }
    const paused = {
      url: request.url,
      method: request.method,
      isDocument: resourceType === 'Document',
      frameId,
      body: bodyOf(request),
    };
    // A frame of a pop-up that is still being attached has no guard yet: it may load, but not post a form.
    const isAdmitted = guard
      ? await unlessClosed(guard.admits(paused))
      : request.method === 'GET' || !paused.isDocument;
    const downloadCapture = isAdmitted ? guard?.downloadCapture : undefined;
    downloadCapture?.awaited.set(requestId, paused.isDocument);
    await unlessClosed<unknown>(
      isAdmitted
        ? letGo(requestId, request.url, downloadCapture !== undefined)
        : cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }),
    );
  });

  cdp.on('Fetch.authRequired', async ({ requestId, frameId, request: { url }, resourceType, authChallenge }) => {
    const guard = await guardOf(frameId);
    const origin = originOf(authChallenge.origin);
    let answer: Credentials | 'person' | undefined;
    if (authChallenge.source === 'Proxy') answer = 'person';
    else if (guard && origin && origin === originOf(url)) {
      const isTop = resourceType === 'Document' && guard.isTop(frameId);
      answer = await unlessClosed(guard.answerChallenge({ id: requestId, url, origin, isTop }));
    }
    await unlessClosed(cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse: responseOf(answer) }));
  });
  // The browser reports the challenge of a script or an image only if it has paused that request too.
  await cdp.send('Fetch.enable', { patterns: [{ urlPattern: '*' }], handleAuthRequests: true });
}
