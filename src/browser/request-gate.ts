import { originOf } from '../base/origin.js';
import type { Reply } from '../decide/answer.js';
import { isReading } from '../decide/request-parts.js';
import { type Cdp, unlessClosed } from './cdp.js';
import { type DownloadCapture, headerOf, type PausedResponse } from './download-capture.js';
import type { ChallengedRequest, Credentials } from './http-auth.js';
import type { PageRequest } from './traffic.js';

const CHANNELS: Record<string, PageRequest['channel']> = {
  Document: 'document',
  XHR: 'script',
  Fetch: 'script',
  Ping: 'beacon',
};
const ACTION_HEADER = /^(soapaction|next-action|x-amz-target|x-(\w+-)*(action|operation(-name)?|method(-override)?))$/i;
/** An answer of another type may be a stream, which must not be waited for. */
const READABLE_TYPE =
  /^(application\/([\w.-]+\+)?json|text\/(html|xml|javascript|json)|application\/(x-)?javascript)\b/;
const LARGEST_ANSWER = 2_000_000;

/** A session, as the gate sees it: it judges the requests of its own frames. */
export interface RequestGuard {
  readonly contextId: string | undefined;
  readonly frameIds: ReadonlySet<string>;
  readonly downloadCapture?: DownloadCapture;
  /** With `follow`, the request gets its `reply`. */
  admits(request: PageRequest & { frameId: string }): Promise<'stop' | 'go' | 'follow'>;
  noteReply(): void;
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

/** The answer is read while it is held, since a page that leaves takes it along. */
async function replyOf(cdp: Cdp, response: PausedResponse, { channel }: PageRequest): Promise<Reply> {
  const { requestId, responseStatusCode: status } = response;
  if (status === undefined) return { isBroken: true };
  const location = headerOf(response, 'location');
  const type = headerOf(response, 'content-type') ?? '';
  const length = Number(headerOf(response, 'content-length'));
  const isReadable = (READABLE_TYPE.test(type) || length > 0) && !(length > LARGEST_ANSWER);
  if (channel === 'document' || !isReadable || (status >= 300 && status < 400)) return { status, location };
  const read = await unlessClosed(cdp.send('Fetch.getResponseBody', { requestId }));
  return { status, body: read && Buffer.from(read.body, read.base64Encoded ? 'base64' : 'utf8').toString() };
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
  const followed = new WeakMap<RequestGuard, Map<string, PageRequest>>();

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

  async function passReply(event: PausedResponse, guard: RequestGuard | undefined): Promise<void> {
    const { requestId } = event;
    const awaited = guard && followed.get(guard);
    const request = awaited?.get(requestId);
    awaited?.delete(requestId);
    if (request) {
      request.reply = { ...(await replyOf(cdp, event, request)), isAfterRedirect: request.isRedirected };
      guard?.noteReply();
    }
    await unlessClosed<unknown>(
      guard?.downloadCapture?.pass(event) ?? cdp.send('Fetch.continueRequest', { requestId }),
    );
  }

  cdp.on('Fetch.requestPaused', async (event) => {
    const { requestId, frameId, request, resourceType, networkId } = event;
    const { url, method, headers } = request;
    const channel = CHANNELS[resourceType];
    if (!channel) return void (await unlessClosed(letGo(requestId, url)));
    const guard = (await guardOf(frameId)) ?? (channel === 'document' ? await downloadingGuardOf(frameId) : undefined);
    if (event.responseStatusCode !== undefined || event.responseErrorReason !== undefined)
      return passReply(event, guard);
    const action = Object.entries(headers).find(([name]) => ACTION_HEADER.test(name))?.[1];
    const isRedirected = event.redirectedRequestId !== undefined;
    const body = bodyOf(request);
    const paused = {
      channel,
      url,
      method,
      body,
      action,
      frameId,
      networkId,
      isRedirected,
      startedAt: performance.now(),
    };
    // A frame with no guard is of a pop-up that is still being attached, or of a page that has been closed.
    const unguarded = isReading(method) ? 'go' : 'stop';
    const passage = guard ? await unlessClosed(guard.admits(paused)) : unguarded;
    if (passage === undefined || passage === 'stop')
      return void (await unlessClosed(cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })));
    if (guard && passage === 'follow') followed.set(guard, (followed.get(guard) ?? new Map()).set(requestId, paused));
    const downloadCapture = channel === 'beacon' ? undefined : guard?.downloadCapture;
    downloadCapture?.awaited.set(requestId, channel === 'document');
    await unlessClosed(letGo(requestId, url, passage === 'follow' || downloadCapture !== undefined));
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
