import { MASK } from '../base/secret.js';

/** Which of a site's cookies, stored values and hidden fields may sign someone in. */

export const TOKEN_NAME = /sess|sid\b|token|auth|jwt|secret|remember|csrf|xsrf|key|oidc|msal/i;

/** Long, with no space, and made at random: a date, an address or a setting is not. */
export function looksLikeToken(value: string): boolean {
  const runs = value.match(/[A-Za-z\d]{8,}/g) ?? [];
  return (
    /^[\w.~+/=%:|-]{20,}$/.test(value) &&
    !/^https?[:%]|^\//.test(value) &&
    runs.some((run) => /\d/.test(run) && /\D/.test(run))
  );
}

const IN_ADDRESS = /(?<=[?&;#])([^=?&;#]+)=([^?&;#]{8,})/g;
const GUARD_NAME = /nonce|sig|pass|ticket$|^code$/i;
const ID_NAME = /(?<!s)id$/i;

/** An address without the values that could let whoever reads it in. */
export function withoutTokens(url: string): string {
  const isToken = (name: string, value: string): boolean =>
    TOKEN_NAME.test(name) || GUARD_NAME.test(name) || (looksLikeToken(value) && !ID_NAME.test(name));
  return url
    .replace(/(?<=^\w+:\/\/)[^/?#]*@/, '')
    .replace(IN_ADDRESS, (whole, name, value) => (isToken(name, value) ? `${name}=${MASK}` : whole));
}
