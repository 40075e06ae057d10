import { originOf, pageAddress } from '../../base/origin.js';
import { quote, unique } from '../../base/text.js';
import { type Deed, isOf } from './deeds.js';

export interface WithoutSignIn {
  deeds: Deed[];
  /** The origins of the sign-in that the person went through, if they did. */
  signIn?: string[];
  notes: string[];
}

/** A sign-in belongs to the account. If it comes before any real work, the chore begins where it led. */
export function withoutSignIn(all: readonly Deed[]): WithoutSignIn {
  const used = all.filter((deed) => isOf(deed, 'secret') && deed.before?.isSignIn).map(({ address }) => address);
  const isSigningIn = ({ before, address }: Deed): boolean => before?.isSignIn === true && used.includes(address);
  const labels = all.flatMap((deed) => (isOf(deed, 'secret') && !isSigningIn(deed) ? deed.act.label : []));
  const notes = unique(labels).map((label) => `${quote(label)} takes a password or a code, so it was not recorded.`);
  const plain = (deeds: readonly Deed[]): Deed[] => deeds.filter((deed) => !isOf(deed, 'secret') && !isSigningIn(deed));
  const [start] = all;
  const first = all.findIndex(isSigningIn);
  if (!start || first < 0) return { deeds: plain(all), notes };
  const site = originOf(start.arrivals[0] ?? '');
  const provider = all.findLast(isSigningIn)?.origin;
  const isPartOfIt = (deed: Deed): boolean =>
    isSigningIn(deed) || (deed.origin === provider && provider !== site && all.some((later) => later.origin === site));
  const last = all.findLastIndex(isPartOfIt);
  const signIn = unique(all.slice(first, last + 1).flatMap(({ origin }) => origin ?? []));
  const rest = plain(all.slice(last + 1));
  const before = all.slice(0, first);
  const hasWorked = before.some((deed) => deed.requests.length > 0 || deed.readings.length > 0 || isOf(deed, 'mark'));
  if (hasWorked) return { deeds: [...plain(before), ...rest], signIn, notes };
  const [wanted = ''] = start.arrivals;
  const landing = rest.find(({ address }) => address)?.address ?? wanted;
  const url = pageAddress(landing) === pageAddress(wanted) ? wanted : landing;
  return {
    deeds: [{ ...start, act: { type: 'arrival', url, how: 'typed' }, arrivals: [url] }, ...rest],
    signIn,
    notes,
  };
}
