import { LONGEST_VALUE, readSeal, type Seal, sealCredentials } from '../../vault/sealing/sealing.js';
import { alertBox, element } from './elements.js';

export interface FormOptions {
  button: string;
  /** What it throws is shown in the form, and the values stay. */
  onSealed(sealed: string): Promise<void> | void;
}

export const NO_CRYPTO =
  'This browser does not encrypt on a page opened in this way. Open the file in another browser, or from an https:// address.';

/** It has no name, so that no browser could ever submit it. */
function box(properties: Partial<HTMLInputElement>): HTMLInputElement {
  const plain = { autocapitalize: 'none', spellcheck: false, maxLength: LONGEST_VALUE };
  const input = element('input', { autocomplete: 'off', ...plain, ...properties });
  input.setAttribute('autocorrect', 'off');
  return input;
}

function siteHeading({ origin }: Seal): HTMLElement {
  const { protocol, host } = new URL(origin);
  const labels = host.split(/(?=[.:])/).flatMap((label) => [element('wbr'), label]);
  return element(
    'div',
    { className: 'sealing-site' },
    element('p', {}, 'Your sign-in for'),
    element('h2', {}, element('span', {}, `${protocol}//`), ...labels),
    element('p', {}, 'WBT types it at this address and nowhere else. If it is not the site that you mean, stop here.'),
  );
}

function revealButton(input: HTMLInputElement): HTMLButtonElement {
  const button = element('button', { type: 'button', className: 'sealing-reveal' }, 'Show');
  button.addEventListener('click', () => {
    const shows = input.type === 'password';
    input.type = shows ? 'text' : 'password';
    button.textContent = shows ? 'Hide' : 'Show';
  });
  return button;
}

function fillIn(form: HTMLFormElement, seal: Seal, options: FormOptions): void {
  const username = box({});
  const password = box({ required: true, type: 'password' });
  const totp = box({ type: 'password', pattern: '\\s*([oO][tT][pP].+|[A-Za-z2-7 =\\-]{16,})\\s*' });
  totp.title = 'The key beside the QR code, or its otpauth:// link; not a six-digit code.';
  const alert = alertBox();
  const button = element('button', { className: 'sealing-button' }, options.button);
  form.append(
    siteHeading(seal),
    element('label', {}, 'User name', username),
    element('p', {}, 'Leave it empty to keep the one that is stored, or if the site asks for none.'),
    element('div', { className: 'sealing-pair' }, element('label', {}, 'Password', password), revealButton(password)),
    element(
      'details',
      {},
      element('summary', {}, 'The site also asks for an authenticator code'),
      element('label', {}, 'Authenticator key (optional)', totp),
      element('p', {}, `${totp.title} Without it, WBT asks you for each code.`),
    ),
    alert,
    button,
  );
  totp.addEventListener('invalid', () => totp.closest('details')?.setAttribute('open', ''));
  form.addEventListener('input', () => alert.replaceChildren());
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    button.disabled = true;
    alert.textContent = '';
    try {
      const credentials = { username: username.value.trim(), password: password.value, totp: totp.value.trim() };
      await options.onSealed(await sealCredentials(seal, credentials));
      form.reset();
    } catch (error) {
      alert.textContent = error instanceof Error ? error.message : String(error);
    }
    button.disabled = false;
  });
}

/** A form that names the site and seals what is typed into it. It trusts the key in `seal`: the caller vouches for it. */
export function sealingForm(seal: string, options: FormOptions): HTMLFormElement {
  const form = element('form', { className: 'sealing' });
  readSeal(seal).then(
    (read) => fillIn(form, read, options),
    () => form.append(alertBox(crypto.subtle ? 'The seal of this request cannot be read.' : NO_CRYPTO)),
  );
  return form;
}
