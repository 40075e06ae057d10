import { readSeal, type Seal } from '../../vault/sealing/sealing.js';
import { SealingError } from '../../vault/sealing/token.js';
import { alertBox, element } from './elements.js';
import { NO_CRYPTO, sealingForm } from './form.js';

/** The form as a page of its own, which the server gives its key and, for one request, a seal. */

const main = document.querySelector('main') ?? document.body;
const { key: builtInKey, seal: builtInSeal } = main.dataset;

function panel(...children: Node[]): HTMLElement {
  return element('div', { className: 'sealing' }, ...children);
}

/** Whoever could choose the key could read the password, so a seal's key is only ever compared with our own. */
async function trustedSeal(text: string): Promise<Seal | string> {
  try {
    const seal = await readSeal(text);
    if (seal.publicKey === builtInKey) return seal;
    return 'This seal is not from the WBT that made this form. Whoever sent it could read your password, so do not type it anywhere. If your WBT has lost its key, write a new form with "wbt secret form".';
  } catch (error) {
    return error instanceof SealingError && error.reason === 'absent'
      ? 'That is not a seal. A seal starts with "wbtseal1".'
      : 'The seal is cut short or was changed on its way. Copy it again, whole.';
  }
}

async function copy(box: HTMLTextAreaElement): Promise<boolean> {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    // Phones often refuse the clipboard to a local file, and still allow the older way.
    return document.execCommand('copy');
  }
}

function showSealed({ origin, requestId }: Seal, sealed: string): void {
  const box = element('textarea', { readOnly: true, rows: 8, value: sealed });
  const button = element('button', { className: 'sealing-button' }, 'Copy');
  button.addEventListener('click', async () => {
    button.textContent = (await copy(box)) ? 'Copied' : 'Copy the selected text by hand';
  });
  main.replaceChildren(
    panel(
      element(
        'div',
        { className: 'sealing-site' },
        element('h2', {}, 'Sealed. Now send it.'),
        element('p', {}, `Paste it into the chat with your assistant. Only your WBT can open it, once, for ${origin}.`),
      ),
      element('label', {}, 'Sealed text', box),
      button,
      element('p', {}, 'Or, in a terminal: ', element('code', {}, `wbt answer ${requestId} --sealed TEXT`)),
    ),
  );
  box.style.height = `${box.scrollHeight + 2}px`;
  button.focus();
}

function askForSeal(): (problem: string) => void {
  const box = element('textarea', { rows: 6, placeholder: 'wbtseal1…', spellcheck: false, autocapitalize: 'none' });
  const alert = alertBox();
  const complain = (problem: string): void => {
    alert.textContent = box.value || location.hash ? problem : '';
  };
  box.addEventListener('input', () => void take(box.value, complain));
  main.replaceChildren(
    panel(
      element('label', {}, "Paste the request's seal", box),
      element('p', {}, 'Your assistant has it. It names the site that the password is for, and is no secret.'),
      alert,
    ),
  );
  return complain;
}

async function take(text: string, complain: (problem: string) => void): Promise<void> {
  const seal = await trustedSeal(text);
  if (typeof seal === 'string') return complain(seal);
  main.replaceChildren(sealingForm(text, { button: 'Seal', onSealed: (sealed) => showSealed(seal, sealed) }));
}

function start(): void {
  const given = location.hash.slice(1).replace(/%[0-9a-f]{2}/gi, '') || builtInSeal;
  const complain = askForSeal();
  if (given) void take(given, complain);
}

if (crypto.subtle) {
  addEventListener('hashchange', start);
  start();
} else main.replaceChildren(panel(alertBox(NO_CRYPTO)));
