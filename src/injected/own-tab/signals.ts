import type { StoredDraft } from '../../decide/drafts.js';

/** What the server and the scripts in a tab of the owner's Chrome say to each other. */

/** Who works the tab. A sign-in is WBT's, but may use what Chrome fills in. */
export type Handling = 'run' | 'sign_in' | 'person';

export type Signal = 'pop_up' | 'input' | 'history';

/** The function by which a page signals. */
export const BINDING = 'wbtSignal';

/** Events on `performance`, as in `page-world/channel.ts`. */
export const HANDLING = 'wbt-handling';
export const POP_UP_GUARDED = 'wbt-pop-up';
export const SET_ASIDE = 'wbt-set-aside';

export interface Aside {
  origin: string;
  drafts: readonly StoredDraft[];
}

/** The key that the server presses for a page that wants a pop-up. No keyboard has it. */
export const OPENING_KEY = 'F24';
