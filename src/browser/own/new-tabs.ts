/**
 * Runs in an isolated world of our tabs. A link that is clicked with the middle button or a modifier key opens in a
 * tab that Chrome neither holds nor ties to ours, so it is opened as a pop-up instead.
 */
export const NEW_TABS_AS_POP_UPS = `
  function reopen(event) {
    const asksForTab = event.button === 1 || (event.button === 0 && (event.ctrlKey || event.metaKey || event.shiftKey));
    const link = event.composedPath().find((node) => node.matches?.('a[href], area[href]'));
    if (!asksForTab || !link || event.defaultPrevented) return;
    event.preventDefault();
    open(new URL(link.getAttribute('href'), link.baseURI), '_blank', link.relList?.contains('noreferrer') ? 'noreferrer' : 'noopener');
  }
  for (const type of ['click', 'auxclick']) {
    // Added anew at each click, so that it comes after the page's own listeners.
    addEventListener(type, () => {
      removeEventListener(type, reopen);
      addEventListener(type, reopen);
    }, true);
  }
`;
