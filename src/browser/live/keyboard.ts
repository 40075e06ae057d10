import type { Cdp } from '../cdp.js';
import type { Input } from './messages.js';

type KeyInput = Omit<Extract<Input, { type: 'key' }>, 'type'>;

const CONTROL = 2;
const META = 4;
const LONGEST_TYPED = 64;

/** On a Mac these come from the menu bar, and not from the key. */
const META_COMMANDS: Partial<Record<string, string[]>> = { a: ['selectAll'], z: ['undo'], Z: ['redo'] };

function textOf({ key, modifiers }: KeyInput): string | undefined {
  if (modifiers & (CONTROL | META)) return undefined;
  if (key === 'Enter') return '\r';
  return [...key].length === 1 ? key : undefined;
}

export async function sendKey(cdp: Cdp, input: KeyInput): Promise<void> {
  const { action, key, code, keyCode, modifiers } = input;
  const event = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const text = textOf(input);
  const commands = modifiers & META ? META_COMMANDS[key] : undefined;
  if (action === 'up') await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  else await cdp.send('Input.dispatchKeyEvent', { type: text ? 'keyDown' : 'rawKeyDown', ...event, text, commands });
}

/** A short text is typed, so that it also fills a row of boxes that take one digit each. */
export async function sendText(cdp: Cdp, text: string, mayGoOn: () => boolean): Promise<void> {
  if (text.length > LONGEST_TYPED || /[^ -~]/.test(text)) {
    await cdp.send('Input.insertText', { text });
    return;
  }
  for (const key of text) {
    if (!mayGoOn()) return;
    const keyCode = /[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
    for (const action of ['down', 'up'] as const) await sendKey(cdp, { action, key, code: '', keyCode, modifiers: 0 });
  }
}

export async function sendComposition(cdp: Cdp, text: string, isFinal: boolean): Promise<void> {
  if (isFinal && text) await cdp.send('Input.insertText', { text });
  else await cdp.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
}
