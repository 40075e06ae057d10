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
