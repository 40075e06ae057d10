import { caseless } from '../base/text.js';

/** Whether a chip is the one for a text. An address is shown in brackets, behind any name that the site knows for it. */
export function namesChip(label: string, text: string): boolean {
  return caseless(label) === caseless(text) || caseless(label).endsWith(`<${caseless(text)}>`);
}
