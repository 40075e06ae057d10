import { getRole } from 'dom-accessibility-api';

export const BUTTONS =
  'button, input:is([type=submit], [type=button], [type=image], [type=reset]), summary, [role=button]';
export const LINKS = 'a[href], area[href], [role=link]';
export const PRESSABLE = `${BUTTONS}, ${LINKS}, a[onclick], [role^=menuitem], [role=tab], [role=treeitem], [role=option]`;
export const TICKABLE = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=switch], [role=radio]';
export const DROPDOWNS =
  '[role=combobox], [aria-haspopup=listbox], [role=listbox][aria-expanded]:not([tabindex="-1"])[tabindex]';
export const EDITORS = '[contenteditable]:not([contenteditable=false], [role=spinbutton])';
export const CONTROLS = `input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset]), textarea, select, ${TICKABLE}, ${DROPDOWNS}, ${EDITORS}, [role=slider]`;
export const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary';
export const NAVIGATION = 'nav, [role=navigation], [role=menu], [role=menubar]';

export function roleOf(element: Element): string {
  // The library gives password and date inputs no role.
  return getRole(element) ?? (element instanceof HTMLInputElement ? 'textbox' : 'text');
}

export function isTextEntry(element: Element | undefined): element is HTMLInputElement | HTMLTextAreaElement {
  if (element instanceof HTMLTextAreaElement) return true;
  return element instanceof HTMLInputElement && /^(text|search|email|url|tel|password|number)$/.test(element.type);
}

export function formOf(element: Element): HTMLFormElement | undefined {
  const form = 'form' in element ? element.form : element.closest('form');
  return form instanceof HTMLFormElement ? form : undefined;
}
