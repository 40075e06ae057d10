import { refuseAutofill } from './autofill.js';
import { setAside } from './drafts-aside.js';
import { holdFocus } from './focus.js';
import { keepTargetsBehind } from './link-targets.js';
import { around, hearServer, page, signal } from './page.js';
import { keepPopUpsBehind } from './pop-ups.js';
import { type Aside, SET_ASIDE } from './signals.js';

/** Runs in the page's own world of WBT's tabs in the owner's Chrome, before the page's scripts. */

if (hearServer()) {
  holdFocus();
  refuseAutofill();
  keepPopUpsBehind();
  keepTargetsBehind();
  performance.addEventListener(SET_ASIDE, (event) => setAside((event as CustomEvent<Aside>).detail));
  // Chrome's autofill sends a key event of its own, which names no key.
  addEventListener('keydown', ({ isTrusted, key }) => isTrusted && key && signal('input'), true);
  addEventListener('mousedown', ({ isTrusted }) => isTrusted && signal('input'), true);
  for (const name of ['back', 'forward', 'go'] as const) {
    around(History.prototype, name, 'value', (proceed) => {
      signal('history');
      return proceed();
    });
  }
  // "Leave this page?" brings its tab to the front, and a run always leaves.
  addEventListener('beforeunload', (event) => page.handling === 'person' || event.stopImmediatePropagation(), true);
}
