import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';

/** `forbidden` is never visited; `private` needs the owner's word; `public` is open to an anonymous visitor. */
export type Reach = 'public' | 'private' | 'forbidden';

export type Resolver = (hostname: string) => Promise<string[]>;

/** Cloud metadata services that lie outside the link-local ranges. */
const METADATA_ADDRESSES = ['fd00:ec2::254', '100.100.100.200'];

/** The origin of an http(s) address; undefined for anything else. */
export function originOf(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, origin } = new URL(url);
  return protocol === 'http:' || protocol === 'https:' ? origin : undefined;
}

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '').replace(/\.$/, '');
}

function isLocalName(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost');
}

export function isLoopback(origin: string): boolean {
  const host = hostOf(new URL(origin));
  return isLocalName(host) || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');
}

export function reachOfAddress(address: string, port: number, serverPort: number): Reach {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  if (range === 'linkLocal' || METADATA_ADDRESSES.includes(parsed.toString())) return 'forbidden';
  if ((range === 'loopback' || range === 'unspecified') && port === serverPort) return 'forbidden';
  return range === 'unicast' ? 'public' : 'private';
}

/** A name that does not resolve has no addresses; the browser then reports it in its own words. */
export async function addressesOf(host: string): Promise<string[]> {
  if (ipaddr.isValid(host)) return [host];
  if (isLocalName(host)) return ['127.0.0.1', '::1'];
  const found = await lookup(host, { all: true }).catch(() => []);
  return found.map(({ address }) => address);
}

/** Whether the name stands for whichever machine asks. */
export async function isOnThisMachine(origin: string): Promise<boolean> {
  const addresses = await addressesOf(hostOf(new URL(origin)));
  return addresses.some((address) => ['loopback', 'unspecified'].includes(ipaddr.process(address).range()));
}

/** Judges an origin by every address that its name stands for, and gives the strictest answer. */
export async function reachOf(origin: string, serverPort: number, resolve: Resolver = addressesOf): Promise<Reach> {
  const url = new URL(origin);
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const reaches = (await resolve(hostOf(url))).map((address) => reachOfAddress(address, port, serverPort));
  if (reaches.includes('forbidden')) return 'forbidden';
  return reaches.includes('private') ? 'private' : 'public';
}

/** An address without the parameters that say where to return to or carry a token, which differ at every visit. */
export function pageAddress(url: string): string {
  if (!URL.canParse(url)) return url;
  const address = new URL(url);
  const isPassing = (name: string, value: string): boolean =>
    /next|return|redir|continue|back|dest|from|token|state|url/i.test(name) || value.length > 30;
  address.search = String(
    new URLSearchParams([...address.searchParams].filter(([name, value]) => !isPassing(name, value))),
  );
  return address.href;
}
