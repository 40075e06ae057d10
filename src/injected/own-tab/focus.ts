/**
 * A tab in the background is told that it has the focus. When the debugger is away for a moment, it loses that and gets
 * it back. Nobody is to hear of this: a box would save, a list would close, and a password manager would show its frame anew.
 */
export function holdFocus(): void {
  let away: EventTarget | undefined;
  function hearLeaving(event: Event): void {
    const { target, isTrusted } = event;
    if (!isTrusted) return;
    // A box that is really left is no longer the active one by now.
    if (target === document.activeElement && target) away = target;
    else if (target !== window) away = undefined;
    if (away) event.stopImmediatePropagation();
  }
  function hearReturn(event: Event): void {
    if (!event.isTrusted) return;
    if (away && (event.target === away || event.target === window)) event.stopImmediatePropagation();
    if (event.type === 'focusin') away = undefined;
  }
  for (const type of ['blur', 'focusout']) addEventListener(type, hearLeaving, true);
  for (const type of ['focus', 'focusin']) addEventListener(type, hearReturn, true);
}
