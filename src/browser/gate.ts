import { originOf } from '../base/origin.js';
import { type Cdp, unlessClosed } from './cdp.js';
import type { ChallengedRequest, Credentials } from './challenges.js';
import type { DownloadCapture } from './download-capture.js';

const HELD = ['Document', 'XHR', 'Fetch'];

export interface PausedRequest {
  url: string;
  method: string;
  isDocument: boolean;
  frameId: string;
  /** Empty when there is none; undefined when it cannot be read, as a file or a stream cannot. */
  body: string | undefined;
}

export interface Gatekeeper {
  readonly contextId: string | undefined;
  readonly frameIds: ReadonlySet<string>;
  readonly downloadCapture?: DownloadCapture;
  admits(request: PausedRequest): Promise<boolean>;
  isTop(frameId: string): boolean;
  /** `person` leaves the challenge to the browser's own prompt. */
  meet(request: ChallengedRequest): Promise<Credentials | 'person' | undefined>;
}

/** One that has all that the session reports to itself, and no relay to judge addresses for it. */
interface SoleKeeper extends Gatekeeper {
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
export async function guardRequests(cdp: Cdp, keepers: ReadonlySet<Gatekeeper>, sole?: SoleKeeper): Promise<void> {
  async function keeperOf(frameId: string): Promise<Gatekeeper | undefined> {
    const known = sole ?? [...keepers].find((keeper) => keeper.frameIds.has(frameId));
    if (known) return known;
    const target = await unlessClosed(cdp.send('Target.getTargetInfo', { targetId: frameId }));
    const contextId = target?.targetInfo.browserContextId;
    return [...keepers].find((keeper) => keeper.frameIds.has(frameId) || (contextId && keeper.contextId === contextId));
  }

  /** The frame may be in a pop-up that shows the very file that a session is waiting for. */
  async function seekerOf(frameId: string): Promise<Gatekeeper | undefined> {
    await Promise.allSettled([...keepers].map(({ downloadCapture }) => downloadCapture?.lookFor(frameId)));
    return [...keepers].find((keeper) => keeper.frameIds.has(frameId));
  }

  async function letGo(requestId: string, url: string, interceptResponse = false): Promise<void> {
    const isReachable = !sole || (await unlessClosed(sole.mayReach(url)));
    if (isReachable) await cdp.send('Fetch.continueRequest', { requestId, interceptResponse });
    else await cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
  }

  cdp.on('Fetch.requestPaused', async (event) => {
    const { requestId, frameId, request, resourceType } = event;
    if (!HELD.includes(resourceType)) {
      await unlessClosed(letGo(requestId, request.url));
      return;
    }
    const keeper = (await keeperOf(frameId)) ?? (resourceType === 'Document' ? await seekerOf(frameId) : undefined);
    if (event.responseStatusCode !== undefined || event.responseErrorReason !== undefined) {
      await unlessClosed<unknown>(
        keeper?.downloadCapture?.pass(event) ?? cdp.send('Fetch.continueRequest', { requestId }),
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
    // A frame of a pop-up that is still being attached has no keeper yet: it may load, but not post a form.
    const isAdmitted = keeper
      ? await unlessClosed(keeper.admits(paused))
      : request.method === 'GET' || !paused.isDocument;
    const downloadCapture = isAdmitted ? keeper?.downloadCapture : undefined;
    downloadCapture?.awaited.set(requestId, paused.isDocument);
    await unlessClosed<unknown>(
      isAdmitted
        ? letGo(requestId, request.url, downloadCapture !== undefined)
        : cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }),
    );
  });

  cdp.on('Fetch.authRequired', async ({ requestId, frameId, request: { url }, resourceType, authChallenge }) => {
    const keeper = await keeperOf(frameId);
    const origin = originOf(authChallenge.origin);
    let answer: Credentials | 'person' | undefined;
    if (authChallenge.source === 'Proxy') answer = 'person';
    else if (keeper && origin && origin === originOf(url)) {
      const isTop = resourceType === 'Document' && keeper.isTop(frameId);
      answer = await unlessClosed(keeper.meet({ id: requestId, url, origin, isTop }));
    }
    await unlessClosed(cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse: responseOf(answer) }));
  });
  // The browser reports the challenge of a script or an image only if it has paused that request too.
  await cdp.send('Fetch.enable', { patterns: [{ urlPattern: '*' }], handleAuthRequests: true });
}
