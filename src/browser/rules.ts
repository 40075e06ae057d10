import type { Credentials } from './http-auth.js';
import type { MayConnect } from './socks-relay.js';
import type { PageRequest } from './traffic.js';

/** `follow` keeps the request's answer. `once` does too, and keeps the browser from sending it twice. */
export type Passage = 'stop' | 'go' | 'follow' | 'once';

/** Judges each request that the session's own rules let through. A socket's frame has gone already. */
export interface Watcher {
  admits(request: PageRequest): Promise<Passage>;
}

/** What a session may load and send. The run or draft that uses it sets these. */
export interface Rules {
  mayLoad(url: string): Promise<boolean>;
  mayConnect: MayConnect;
  /** While it says so, not even a script's writing request goes out. */
  withholdsWrites?(request: PageRequest): boolean;
  watcher?: Watcher;
  /** Once it says so, no request goes out at all. */
  isCutOff?(): boolean;
  /** For a site that asks for HTTP authentication, by its exact origin. */
  credentials?(origin: string): Promise<Credentials | undefined>;
  replyMs: number;
  signal?: AbortSignal;
}

/** What one step may do, and what the page did about it. */
export interface StepActivity {
  startedAt: number;
  mayPost: boolean;
  /** What the page sends now is one of the owner's writes. */
  isWrite?: boolean;
  requests: number;
  dialogAnswer?: 'accept' | 'dismiss';
  /** Whether any click, key or value has reached the page. */
  hasActed: boolean;
  dialogs: { type: string; message: string }[];
  blocked: { why: 'address' | 'post'; url: string; isTop: boolean }[];
}

export const UNUSED: Rules = {
  mayLoad: async () => false,
  mayConnect: async () => false,
  withholdsWrites: () => true,
  replyMs: 10_000,
};

export function newActivity(mayPost: boolean, dialogAnswer?: StepActivity['dialogAnswer']): StepActivity {
  return {
    startedAt: performance.now(),
    mayPost,
    dialogAnswer,
    requests: 0,
    hasActed: false,
    dialogs: [],
    blocked: [],
  };
}
