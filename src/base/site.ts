import { getDomain } from 'tldts';

/**
 * The site that an address belongs to, by the public suffix list: shop.example.co.uk is of example.co.uk. Names under
 * a hoster's domain count as one site, since an app and its API often have two, and a request between them may be a write.
 * An IP address or a name without dots is its own site. Empty if there is no host.
 */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return '';
  const { hostname } = new URL(url);
  return getDomain(hostname, { validateHostname: false }) ?? hostname;
}
