import { clip, digest } from '../base/text.js';
import type { Candidate } from './candidates.js';
import { TICKABLE } from './roles.js';

/** The attributes by which a site's own code knows an element. They outlast a change of wording. */

const HOOK = /^(onclick|data-([\w-]*-)?(test\w*|qa|cy|\w*id|name|action|key|field|target|tab|url|modal|panel))$/;
const ADDRESSES = ['href', 'formaction'];

export function pageDigest(): string {
  return digest(location.href.replace(location.origin, ''));
}

function addressMarks(element: Element): string[] {
  return ADDRESSES.flatMap((name) => {
    const address = element.getAttribute(name) ?? '';
    if (/^(#?$|javascript:)/i.test(address)) return [];
    return [`href=${digest(address.replace(location.origin, ''))}`];
  });
}

export function marksOf({ element, field }: Candidate): string[] {
  const own = field?.control ?? element;
  const holder = field?.type === 'dropdown' && !own.hasAttribute('name') && own.querySelector('input[name]');
  const name = (holder || field?.members[0]?.control || own).getAttribute('name');
  // One name serves several buttons or tick boxes, which their values tell apart. An input button's value is its label.
  const value = own.matches(`button, ${TICKABLE}`) ? own.getAttribute('value') : null;
  const hooks = [...own.attributes].filter((attribute) => HOOK.test(attribute.name) && attribute.value);
  return [
    ...(name ? [`name=${clip(name, 100)}${value ? ` ${digest(value)}` : ''}`] : []),
    ...(own.id ? [`id=${clip(own.id, 100)}`] : []),
    ...hooks.slice(0, 4).map((hook) => `${hook.name}=${/\d/.test(hook.value) ? '#' : ''}${digest(hook.value)}`),
    ...addressMarks(own),
  ];
}

export function kindOfMark(mark: string): string {
  return mark.slice(0, mark.indexOf('='));
}

/** `field_3` and `:r5:` are counted out as the page is built, and pass to the neighbour when a field is added. */
export function isCounted(mark: string): boolean {
  if (!/^(name|id)=/.test(mark)) return mark.includes('=#');
  return /\d|^id=(:|«|_r_|.*[:«_]r_?[a-z]{1,2}[:»_])/.test(mark.replace(/ \w{5}$/, ''));
}

/** A mark that can differ from record to record on pages that are otherwise the same. */
export function isOfRecord(mark: string): boolean {
  return /^(href|onclick|data-id|data-([\w-]*-)?(url|name|key|target|action))=/.test(mark);
}
