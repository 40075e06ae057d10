import { isOf, type UserAction } from './user-actions.js';

/** Of a banner that came with the page, and not in answer to something that the person did. */
function sendsBannerAway(action: UserAction): boolean {
  const { shownBy, requests } = action;
  const isUnprovoked = !shownBy || shownBy.arrivals.length > 0;
  const dismissal = isOf(action, 'press') ? action.event.dismissal : undefined;
  return (
    isUnprovoked &&
    dismissal !== undefined &&
    (dismissal.consentTo !== undefined || !requests.some(({ isDocument }) => isDocument))
  );
}

/** A run closes banners by itself, but agrees to nothing. So only a consent is kept, and what it posts is no write. */
export function withoutBanners(actions: readonly UserAction[]): UserAction[] {
  return actions.flatMap((action) => {
    if (!isOf(action, 'press')) return [action];
    if (!sendsBannerAway(action)) return [Object.assign(action, { event: { ...action.event, dismissal: undefined } })];
    return action.event.dismissal?.consentTo === undefined ? [] : [action];
  });
}
