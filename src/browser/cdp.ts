import type { CDPSession } from 'playwright-core';

/** The one way in which raw DevTools commands reach a frame, a tab or the browser. */
export type Cdp = Pick<CDPSession, 'send' | 'on' | 'off'>;

/** The element, or its whole document, is no longer there. Looking again is the cure. */
export class Gone extends Error {
  constructor() {
    super('The page changed while it was being used.');
  }
}

/** For clean-up and other best-effort calls to a tab or browser that may have closed. */
export async function unlessClosed<T>(work: Promise<T>): Promise<T | undefined> {
  const [outcome] = await Promise.allSettled([work]);
  return outcome.status === 'fulfilled' ? outcome.value : undefined;
}

export async function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Gone) return undefined;
    throw error;
  }
}
