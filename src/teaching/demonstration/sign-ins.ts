import { originOf, pageAddress } from '../../base/origin.js';
import { quote, unique } from '../../base/text.js';
import { isOf, type UserAction } from './user-actions.js';

export interface WithoutSignIn {
  actions: UserAction[];
  /** The origins of the sign-in that the person went through, if they did. */
  signIn?: string[];
  notes: string[];
}

/** A sign-in belongs to the account. If it comes before any real work, the chore begins where it led. */
export function withoutSignIn(all: readonly UserAction[]): WithoutSignIn {
  const used = all.filter((action) => isOf(action, 'secret') && action.before?.isSignIn).map(({ address }) => address);
  const isSigningIn = ({ before, address }: UserAction): boolean => before?.isSignIn === true && used.includes(address);
  const labels = all.flatMap((action) => (isOf(action, 'secret') && !isSigningIn(action) ? action.event.label : []));
  const notes = unique(labels).map((label) => `${quote(label)} takes a password or a code, so it was not recorded.`);
  const plain = (actions: readonly UserAction[]): UserAction[] =>
    actions.filter((action) => !isOf(action, 'secret') && !isSigningIn(action));
  const [start] = all;
  const first = all.findIndex(isSigningIn);
  if (!start || first < 0) return { actions: plain(all), notes };
  const site = originOf(start.arrivals[0] ?? '');
  const provider = all.findLast(isSigningIn)?.origin;
  const isPartOfIt = (action: UserAction): boolean =>
    isSigningIn(action) ||
    (action.origin === provider && provider !== site && all.some((later) => later.origin === site));
  const last = all.findLastIndex(isPartOfIt);
  const signIn = unique(all.slice(first, last + 1).flatMap(({ origin }) => origin ?? []));
  const rest = plain(all.slice(last + 1));
  const before = all.slice(0, first);
  const hasWorked = before.some(
    (action) => action.requests.length > 0 || action.readings.length > 0 || isOf(action, 'mark'),
  );
  if (hasWorked) return { actions: [...plain(before), ...rest], signIn, notes };
  const [wanted = ''] = start.arrivals;
  const landing = rest.find(({ address }) => address)?.address ?? wanted;
  const url = pageAddress(landing) === pageAddress(wanted) ? wanted : landing;
  return {
    actions: [{ ...start, event: { type: 'arrival', url, how: 'typed' }, arrivals: [url] }, ...rest],
    signIn,
    notes,
  };
}
