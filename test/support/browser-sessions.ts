import { Secret } from '../../dist/base/secret.js';
import { settingsSchema } from '../../dist/base/settings.js';
import { Browsers } from '../../dist/browser/browsers.js';

/** The product's browsers, with no server around them. */
export function browsersWith(settings = {}) {
  const all = settingsSchema.parse({ browser: process.env.WBT_BROWSER, ...settings });
  return new Browsers(
    () => all,
    (error) => {
      throw error;
    },
    async () => 'none',
  );
}

export const openRules = (rest) => ({
  mayLoad: async () => true,
  mayConnect: async () => true,
  replyMs: 30_000,
  ...rest,
});

export const credentialsFor = (origin, username, password) => async (asked) =>
  asked === origin ? { username: new Secret(username), password: new Secret(password) } : undefined;

/** Runs a script as the page's own, as if after a click. */
export async function inPage(session, expression) {
  const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
  return (await session.tab.main.cdp.send('Runtime.evaluate', options)).result.value;
}
