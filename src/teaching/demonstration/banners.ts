import { type Deed, isOf } from './deeds.js';

/** Of a banner that came with the page, and not in answer to something that the person did. */
function sendsBannerAway(deed: Deed): boolean {
  const { shownBy, requests } = deed;
  const isUnprovoked = !shownBy || shownBy.arrivals.length > 0;
  const dismissal = isOf(deed, 'press') ? deed.act.dismissal : undefined;
  return (
    isUnprovoked &&
    dismissal !== undefined &&
    (dismissal.consentTo !== undefined || !requests.some(({ isDocument }) => isDocument))
  );
}

/** A run closes banners by itself, but agrees to nothing. So only a consent is kept, and what it posts is no write. */
export function withoutBanners(deeds: readonly Deed[]): Deed[] {
  return deeds.flatMap((deed) => {
    if (!isOf(deed, 'press')) return [deed];
    if (!sendsBannerAway(deed)) return [Object.assign(deed, { act: { ...deed.act, dismissal: undefined } })];
    return deed.act.dismissal?.consentTo === undefined ? [] : [deed];
  });
}
