import type { FromExtension, Role, Status } from '../../browser/extension/messages.js';

export interface Pairing {
  port: number;
  /** The code, until the server has given a token for it. */
  token: string;
}

/** Outlives the worker, but not the browser, and is never written to disk. The pop-up draws itself from it. */
export interface State {
  /** Tells this run of the browser from the next, whose numbers begin anew. */
  epoch: string;
  lastNumber: number;
  unacknowledged: FromExtension[];
  roles: Record<string, Role>;
  connection: 'connected' | 'no_server' | 'unknown_here' | 'connecting';
  status: Status;
}

export type PopUpRequest =
  | { type: 'wake' | 'unpair' }
  | { type: 'pair'; code: string }
  | { type: 'teach' | 'stop' | 'lend' | 'take_back'; tabId: number }
  | { type: 'share' | 'unshare'; tabId: number; url: string };

/** What a page tells of its own WebMCP tools. */
export interface Offer {
  tools: number;
  url: string;
}

export async function loadState(): Promise<State> {
  const blank: State = {
    epoch: crypto.randomUUID(),
    lastNumber: 0,
    unacknowledged: [],
    roles: {},
    connection: 'connecting',
    status: { waiting: [] },
  };
  return { ...blank, ...(await chrome.storage.session.get<Partial<State>>()) };
}

export async function loadPairing(): Promise<Pairing | undefined> {
  return (await chrome.storage.local.get<{ pairing?: Pairing }>('pairing')).pairing;
}
