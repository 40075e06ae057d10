import type { Send } from './use-live-page.js';

/** An on-screen keyboard reports no Backspace in an empty box, so the box always holds this. */
const FILLER = ' ';
const NOT_KEYS = ['Unidentified', 'Process', 'Dead'];
const COMPOSING = 229;
const KEYS_OF_EDITS: Partial<Record<string, { key: string; keyCode: number }>> = {
  deleteContentBackward: { key: 'Backspace', keyCode: 8 },
  insertLineBreak: { key: 'Enter', keyCode: 13 },
};

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): number {
  return Number(altKey) + Number(ctrlKey) * 2 + Number(metaKey) * 4 + Number(shiftKey) * 8;
}

function isPaste({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  return ((ctrlKey || metaKey) && key.toLowerCase() === 'v') || (shiftKey && key === 'Insert');
}

/** Passes on all that reaches an unseen text box: keys, pastes, compositions and an on-screen keyboard's edits. */
export function forwardKeyboard(box: HTMLTextAreaElement, send: Send, leave: () => void, signal: AbortSignal): void {
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void => box.addEventListener(name, listener, { signal });
  const held = new Set<string>();

  function reset(): void {
    box.value = FILLER;
    box.setSelectionRange(FILLER.length, FILLER.length);
  }

  function sendKey(action: 'down' | 'up', event: KeyboardEvent): void {
    const { key, code, keyCode } = event;
    // Windows reports AltGr as Control and Alt, which would turn a character into a shortcut.
    const modifiers = event.getModifierState('AltGraph') ? 0 : modifiersOf(event);
    event.preventDefault();
    send({ type: 'key', action, key, code, keyCode, modifiers });
  }

  on('focus', reset);
  on('keydown', (event) => {
    if (event.isComposing || event.keyCode === COMPOSING || NOT_KEYS.includes(event.key) || isPaste(event)) return;
    if (event.key === 'Escape' && event.shiftKey) return leave();
    held.add(event.code);
    sendKey('down', event);
  });
  on('keyup', (event) => {
    if (held.delete(event.code)) sendKey('up', event);
  });
  on('paste', (event) => {
    event.preventDefault();
    send({ type: 'text', text: event.clipboardData?.getData('text/plain') ?? '' });
  });
  on('compositionupdate', ({ data }) => send({ type: 'composition', text: data, isFinal: false }));
  on('compositionend', ({ data }) => {
    send({ type: 'composition', text: data, isFinal: true });
    reset();
  });
  on('input', (event) => {
    if (!(event instanceof InputEvent) || event.isComposing) return;
    const edit = KEYS_OF_EDITS[event.inputType];
    const text = box.value.slice(FILLER.length);
    reset();
    if (edit) for (const action of ['down', 'up'] as const) send({ type: 'key', action, code: edit.key, ...edit });
    else if (text) send({ type: 'text', text });
  });
}
