import { siteOf } from '../base/site.js';
import { type Exchange, isReading } from '../browser/traffic.js';
import { isRedirect, type SentRequest } from '../decide/http-status.js';

function holdsAny(text: string, values: readonly string[]): boolean {
  return values.some((value) => {
    const spellings = [
      value,
      JSON.stringify(value).slice(1, -1),
      new URLSearchParams({ v: value }).toString().slice(2),
      encodeURIComponent(Buffer.from(value).toString()),
    ];
    // A short value is in any text by chance, so it has to stand there as a whole.
    const parts = value.length > 2 ? [] : text.split(/[=&":,{}[\]\s]/);
    return spellings.some((spelling) => (value.length > 2 ? text.includes(spelling) : parts.includes(spelling)));
  });
}

export function sentRequests(
  exchanges: readonly Exchange[],
  pageUrl: string,
  values: readonly string[],
): SentRequest[] {
  const firstPage = exchanges.find(({ isDocument }) => isDocument);
  const hasPost = exchanges.some(({ method, isBeacon }) => !isReading(method) && !isBeacon);
  return exchanges.flatMap((exchange) => {
    const { method, url, status, done, isDocument, isBeacon, isUpload } = exchange;
    // A form or a link can write by GET. Its values in the address, or a redirect after it, tell that from a visit.
    const writesByGet =
      !hasPost && exchange === firstPage && (isRedirect(exchange) || holdsAny(new URL(url).search, values));
    if (isReading(method) && !writesByGet) return [];
    const carriesForm = isDocument || isUpload || holdsAny(exchange.body(), values);
    if (!carriesForm && (isBeacon || siteOf(url) !== siteOf(pageUrl))) return [];
    return [{ status, isPending: !done && status === undefined, carriesForm, isDocument }];
  });
}
