import { getDomain } from 'tldts';

/**
 * The site that an address belongs to, as browsers count it: shop.example.co.uk is of example.co.uk, and each name under
 * github.io is a site of its own. An IP address or a name without dots is its own site. Empty if there is no host.
 */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return '';
  const { hostname } = new URL(url);
  return getDomain(hostname, { allowPrivateDomains: true, validateHostname: false }) ?? hostname;
}
