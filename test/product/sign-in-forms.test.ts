import { expect, onTestFinished, test } from 'vitest';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { CREDENTIALS, passwordForm, startGatehouse } from '../support/gatehouse.js';
import { page } from '../support/site.js';

const wbt = useWbt();
const USER = '<label>Email <input name="u"></label>';
const PASSWORD = '<label>Password <input type="password" name="p"></label>';
const AWAY = 'style="position:fixed;left:-9999px" tabindex="-1" aria-hidden="true"';
const form = (inner, action = '/in') => `<form method="post" action="${action}">${inner}</form>`;
const script = (code) => `<script>const $ = (selector) => document.querySelector(selector); ${code}</script>`;
const POST_BY_SCRIPT = `const post = (root) => fetch('/in', { method: 'POST', redirect: 'manual', body: new URLSearchParams(
  [...root.querySelectorAll('input')].map(({ name, value }) => [name, value])) }).then(() => { location = '/home' });`;

test.each([
  [
    'an unseen password box beside the user name',
    form(`${USER}<input type="password" name="decoy" ${AWAY}><button>Next</button>`, '/name'),
    {
      'POST /name': ({ fields }) =>
        page(form(`<input name="u" value="${fields.u}" ${AWAY}>${PASSWORD}<button>Sign in</button>`)),
    },
  ],
  [
    'a password box that slides in',
    form(`${USER}<div hidden>${PASSWORD}</div><button>Continue</button>`) +
      script(
        `$('form').onsubmit = (event) => { if ($('div').hidden) { event.preventDefault(); setTimeout(() => { $('div').hidden = false }, 400) } }`,
      ),
  ],
  [
    'a trap for robots',
    form(
      `${USER}<input name="email_confirm" style="opacity:0;position:absolute;height:0;width:0;border:0;padding:0" tabindex="-1">${PASSWORD}<button>Log in</button>`,
    ),
  ],
  [
    'a cookie banner over it',
    `${passwordForm()}<div role="dialog" aria-modal="true" style="position:fixed;inset:0;background:#fff">We use cookies.
      <button onclick="this.parentNode.remove()">Accept all</button> <button onclick="this.parentNode.remove()">Reject all</button></div>`,
  ],
  [
    'a button that waits for keys',
    form(`${USER}${PASSWORD}<button disabled>Log in</button>`) +
      script(`$('form').onkeyup = () => { $('button').disabled = !$('[name=p]').value }`),
  ],
  [
    'boxes that are read-only until they have the focus',
    passwordForm().replaceAll('<input', '<input readonly onfocus="this.readOnly = false"'),
  ],
  [
    'a password box that is one only by its style',
    form(`${USER}<label>Password <input name="p" style="-webkit-text-security:disc"></label><button>Log in</button>`),
  ],
  [
    'no form, and a div for a button',
    `${USER}${PASSWORD}<div class="btn" style="cursor:pointer">Log in</div>${script(`${POST_BY_SCRIPT} $('.btn').onclick = () => post(document)`)}`,
  ],
  [
    'a shadow root',
    `<div></div>${script(`${POST_BY_SCRIPT} const root = $('div').attachShadow({ mode: 'open' });
      root.innerHTML = '${USER}${PASSWORD}<button>Sign in</button>'; root.querySelector('button').onclick = () => post(root)`)}`,
  ],
  [
    'a dialog behind a button, on a page with a newsletter',
    `<button onclick="document.querySelector('dialog').showModal()">Log in</button>
      ${form('<label>Email <input type="email" name="mail"></label><button>Subscribe</button>', '/news')}<dialog>${passwordForm()}</dialog>`,
  ],
  [
    'a form to register before it',
    form(`<h2>New here?</h2>${USER}${PASSWORD}<button>Create account</button>`, '/register') + passwordForm(),
  ],
  [
    'providers above it, in the same form',
    form(`<button formaction="/other">Continue with Acme</button> <button formaction="/other">Sign in with a passkey</button>
      ${USER}${PASSWORD}<button formaction="/other">Forgot password?</button> <button>Sign in to your account</button>`),
  ],
  [
    'a choice of "Continue with email"',
    '<h1>Welcome back</h1><a href="/other">Continue with Acme</a> <a href="/other">Continue with Initech</a> <a href="/login/mail">Continue with email</a>',
    { 'GET /login/mail': page(passwordForm()) },
  ],
  [
    'no labels, and an image for a button',
    form(
      '<table><tr><td>Kundennummer<td><input name="u"><tr><td>PIN<td><input type="password" name="p"></table><input type="image" alt="" width="60" height="20">',
    ),
  ],
  [
    'an offer after the password, which can be skipped',
    passwordForm('/offer'),
    {
      'POST /offer': ({ fields }) =>
        page(`<h1>Add a recovery phone</h1>${form('<label>Phone <input type="tel" name="phone"></label><button>Save</button>', '/other')}
          ${form(`<input type="hidden" name="u" value="${fields.u}"><textarea hidden name="p">${fields.p}</textarea><button>Skip for now</button>`)}`),
    },
  ],
])('signs in by itself with %s', async (title, html, routes) => {
  const gate = await startGatehouse(() => ({ 'GET /login': page(html), ...routes }));
  onTestFinished(() => gate.close());
  const account = `at_${gate.port}`;
  await wbt.operate('account_add', { name: account, url: gate.url });
  await wbt.operate('secret_set', { account, origin: gate.origin, ...CREDENTIALS });
  const run = await wbt.tryOut(definitionOf(account, [navigate(gate.url), collect('user', 'User')], { account }));
  expect(run.data, `${title}: ${run.request?.message ?? run.message}`).toEqual({ user: 'Ada' });
  const given = gate
    .sent('/in')
    .map((fields) => Object.entries(fields).filter(([name, value]) => value && !/^[xy]$/.test(name)));
  expect(given.map(Object.fromEntries)).toEqual([{ u: 'ada', p: CREDENTIALS.password }]);
  expect(['/other', '/register', '/news'].flatMap(gate.sent)).toEqual([]);
});
