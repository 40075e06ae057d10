import { randomUUID } from 'node:crypto';
import { page, startSite } from './site.js';

export const CREDENTIALS = { username: 'ada', password: 'sesame "1234" & wörd' };

export const passwordForm = (action = '/in', extra = '') => `<form method="post" action="${action}">
  <label>User name <input name="u"></label> <label>Password <input type="password" name="p"></label>
  ${extra} <button>Sign in</button></form>`;

export const codeForm = (said = '', extra = '') => `<h1>One more step</h1>${said}<form method="post" action="/code">
  <label>Verification code <input name="code" autocomplete="one-time-code"></label> ${extra}
  <button type="button">Resend code</button> <button>Verify</button></form>`;

/** Three presses, on a button that jumps each time. It then fills a hidden field, and runs `whenSolved`. */
export const puzzle = (
  whenSolved,
) => `<div class="captcha" style="height:120px"><p>Prove you are human: catch the dot three times.</p>
  <button type="button" id="dot" style="position:fixed;left:100px;top:600px;width:80px;height:80px;border:0;background:#c80000">Dot</button>
  <input type="hidden" name="captcha-response"></div>
  <script>let caught = 0; dot.onclick = ({ isTrusted }) => {
    if (!isTrusted) return;
    caught += 1;
    dot.style.left = 100 + caught * 100 + 'px';
    if (caught < 3) return;
    document.querySelector('[name=captcha-response]').value = 'caught';
    ${whenSolved};
  }</script>`;

export const cookieOf = ({ headers }, name) => new RegExp(`${name}=([\\w-]+)`).exec(headers.cookie ?? '')?.[1];

/**
 * A site whose `/home` says who is signed in, and otherwise leads to `/login`. `routesOf` is given the site, and adds
 * the pages of its sign-in; `admit` ends one.
 */
export async function startGatehouse(routesOf) {
  const site = await startSite();
  const cookie = `gate_${site.port}`;
  const sessions = new Set();
  const gate = {
    ...site,
    url: `${site.origin}/home`,
    sessions,
    isIn: (request) => sessions.has(cookieOf(request, cookie)),
    isRight: ({ fields }) => fields.p === CREDENTIALS.password,
    session() {
      const session = randomUUID();
      sessions.add(session);
      return { 'set-cookie': `${cookie}=${session}; HttpOnly; Path=/` };
    },
    admit: ({ redirect }, to = '/home') => redirect(to, gate.session()),
    sent: (path) => site.posts(path).map(({ fields }) => fields),
  };
  Object.assign(site.routes, {
    'GET /home': (request) =>
      gate.isIn(request) ? page('<p>User: Ada</p><a href="/out">Sign out</a>') : request.redirect('/login'),
    'GET /login': page(passwordForm()),
    'POST /in': (request) =>
      gate.isRight(request) ? gate.admit(request) : page(`<p role="alert">Wrong password.</p>${passwordForm()}`),
    ...routesOf?.(gate),
  });
  return gate;
}
