import { formOf } from './roles.js';
import { focusedElement } from './tree.js';

/** Why this page cannot offer tools, if it cannot. */
export function webMcpLack(): 'insecure' | 'browser' | undefined {
  if ('modelContext' in document || 'modelContext' in navigator) return undefined;
  return isSecureContext ? 'browser' : 'insecure';
}

/** Once the browser has filled in a tool's form, it leaves the focus on the button that sends it. */
export function isToolFormReady(name: string): boolean {
  const button = focusedElement();
  if (!button?.matches(':tool-submit-active')) return false;
  return formOf(button)?.getAttribute('toolname') === name;
}
