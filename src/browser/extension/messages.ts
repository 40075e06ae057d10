/** What the server and the Chrome extension say to each other. They ship together, so this is no public format. */

/** `run` tabs are opened by the server. The other two are the owner's, and are only ever let go, never closed. */
export type Role = 'run' | 'taught' | 'lent';

export interface Place {
  tabId: number;
  /** The DevTools session of a frame from another site. */
  sessionId?: string;
}

export type Fields = Record<string, unknown>;

/** The server proves itself first, so that whoever takes its port gets neither the token nor a tab. */
export type Greeting =
  | { type: 'challenge'; nonce: string }
  | { type: 'credential'; token: string; epoch: string; agent: string; tabs: number[] };
export type Welcome = { type: 'proofs'; proofs: string[] } | { type: 'welcome'; token?: string };

export type ExtensionEvent =
  | ({ type: 'event'; method: string; params: Fields } & Place)
  | { type: 'opened'; tabId: number; openerId: number }
  | { type: 'gone'; tabId: number }
  /** Chrome has taken the debugger from a tab, and the extension has got it back. */
  | { type: 'interrupted' | 'reattached'; tabId: number }
  | { type: 'teach' | 'stop' | 'lend'; tabId: number }
  | { type: 'share' | 'unshare'; tabId: number; url: string };

/** The notes of a taught tab have a `number`, and are sent again until that is acknowledged. */
export type FromExtension = (ExtensionEvent & { number?: number }) | ({ type: 'reply'; id: number } & Reply);

/** After `reattached`, only commands that restore the tab are carried out, until `resume`. */
export type TabCommand = { type: 'command'; method: string; params: Fields; isRestoring?: boolean } & Place;

export interface Reply {
  result?: Fields;
  error?: string;
}

export type Command =
  | TabCommand
  | { type: 'open' }
  | { type: 'release'; tabId: number }
  | { type: 'resume'; tabId: number }
  /** Empties the frames of other extensions. */
  | { type: 'clear_frames'; tabId: number }
  | { type: 'cancel_download'; guid: string }
  /** Opens a page of the console, in front only if the owner is still in that tab or a pop-up that they taught in. */
  | { type: 'show'; url: string; tabId: number };

export interface Status {
  waiting: { message: string; url: string }[];
  /** The origins whose tools are shared. */
  shared?: string[];
  /** The outcome of the last thing that the owner asked for in the pop-up. */
  news?: { message: string; url?: string };
}

export type ToExtension =
  (Command & { id: number }) | { type: 'acknowledge'; number: number } | ({ type: 'status' } & Status);
