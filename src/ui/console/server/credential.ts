import { SharedValue } from '../shared-value.js';

const KEY = 'wbt.token';

/** Not a cookie: a browser sends those to every port of a host, and keeps localStorage for the one origin. */
export const token = new SharedValue<string | null>(localStorage.getItem(KEY));

addEventListener('storage', () => token.set(localStorage.getItem(KEY)));

export function keepToken(value: string): void {
  localStorage.setItem(KEY, value);
  token.set(value);
}

/** Another tab may have signed in anew since `refused` was sent. */
export function dropToken(refused: string | null): void {
  if (localStorage.getItem(KEY) === refused) localStorage.removeItem(KEY);
  token.set(localStorage.getItem(KEY));
}
