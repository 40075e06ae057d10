/** A request that went out after a write's click, and could be that write. */
export interface SentRequest {
  /** Absent while there is no reply, and when the connection broke. */
  status?: number;
  isPending: boolean;
  /** It is the form itself, or holds the values that were filled in. */
  carriesForm: boolean;
  isDocument: boolean;
}

/** Statuses with which a server says that it did not act. 408 and 409 can follow an attempt that did. */
const REFUSALS = [400, 401, 403, 404, 405, 406, 411, 412, 413, 414, 415, 419, 422, 429];

export function isRedirect({ status = 0 }: Pick<SentRequest, 'status'>): boolean {
  return status >= 300 && status < 400;
}

export function isAccepted({ status }: SentRequest): boolean {
  return status !== undefined && status < 400;
}

/**
 * The requests that are the write: the form that a page was loaded with, else those that carry its values. Where none
 * shows itself as the write, the first is taken for it, and a 4xx after that is noise.
 */
export function mainRequests(requests: readonly SentRequest[]): SentRequest[] {
  const documents = requests.filter((request) => request.isDocument);
  const carrying = requests.filter(
    (request) => request.carriesForm && (isAccepted(request) || documents.length === 0 || request.isDocument),
  );
  if (carrying.length > 0) return carrying;
  return requests.filter(({ status = 0 }, index) => index === 0 || status < 400 || status >= 500);
}

export function wereRefused(requests: readonly SentRequest[]): boolean {
  return requests.length > 0 && requests.every(({ status = 0 }) => REFUSALS.includes(status));
}
