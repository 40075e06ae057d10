/** Telling a form's unsent draft from the other things that a site keeps in the browser. */

export interface StoredDraft {
  store: 'local' | 'session' | 'database';
  name: string;
  /** What the entry holds besides the draft. */
  rest: string | null;
}

export interface FormValues {
  /** The texts in its boxes that the run did not put there. */
  stray: readonly string[];
  /** Every value of its fields, the chosen and the run's own too. */
  all: readonly string[];
  /** The names and ids of its fields. */
  names: readonly string[];
  /** The run's own values. */
  given: readonly string[];
}

/** Programs name things in English, whatever their pages speak. */
const DRAFT_NAME = /draft|auto-?_?save|un(saved|sent)/i;
const BOOKKEEPING = /^([\d\s.,:TZ+-]*|true|false|on|null)$/;
const DEEPEST = 8;

function plain(text: string): string {
  return text.replace(/<[^<>]*>|&nbsp;|\s/g, '');
}

/** Stored text is often JSON, with more of it inside its strings, or a form's own encoding. */
function parsed(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^[\w%.-]+=\S*&/.test(value)) return Object.fromEntries(new URLSearchParams(value));
  try {
    return /^[[{"]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function membersOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

function textsIn(stored: unknown, depth = 0): string[] {
  const value = parsed(stored);
  if (typeof value === 'string' || typeof value === 'number') return [plain(String(value))];
  // A list of names and values is a form's own way to hold them.
  const isPair = 'name' in Object(value) && 'value' in Object(value);
  const members = membersOf(value).filter(([key]) => !isPair || key === 'value');
  return depth < DEEPEST ? members.flatMap(([, member]) => textsIn(member, depth + 1)) : [];
}

/** An editor stores its text in pieces. */
function isAmong(values: readonly string[], text: string): boolean {
  return values.some((value) => value === text || (text.length >= 12 && value.includes(text)));
}

/** Values under the names of the form's fields. That tells a draft in which nothing was typed, but only ticked or chosen. */
function isCopyOfForm(stored: unknown, { names, given }: FormValues): boolean {
  if (textsIn(stored).some((text) => text !== '' && given.includes(text))) return false;
  const members = membersOf(parsed(stored));
  const ofFields = members.filter(([key]) => names.includes(key));
  return ofFields.length >= 2 && ofFields.length * 3 >= members.length * 2 && ofFields.some(([, value]) => value);
}

/** A draft is called one, or holds little but what the form shows. A profile or a cache holds more. */
function isDraft(name: string, stored: unknown, form: FormValues, leastMatches: number): boolean {
  if (isCopyOfForm(stored, form)) return true;
  const texts = textsIn(stored);
  if (DRAFT_NAME.test(name)) return texts.some((text) => isAmong(form.stray, text));
  const telling = texts.filter((text) => !BOOKKEEPING.test(text));
  const matches = telling.filter((text) => isAmong(form.all, text));
  const isMostly = matches.length >= leastMatches && matches.length * 3 >= telling.length * 2;
  return isMostly && matches.some((text) => isAmong(form.stray, text));
}

/** The same value if there is no draft inside it. */
function withoutInner(stored: unknown, form: FormValues, depth: number): unknown {
  const value = parsed(stored);
  const members = depth < DEEPEST ? membersOf(value) : [];
  const kept = members
    .filter(([name, member]) => !isDraft(name, member, form, 2))
    .map(([name, member]): [string, unknown] => [name, withoutInner(member, form, depth + 1)]);
  if (members.every(([, member], index) => member === kept[index]?.[1])) return stored;
  const rest = Array.isArray(value) ? kept.map(([, member]) => member) : Object.fromEntries(kept);
  return typeof stored === 'string' ? JSON.stringify(rest) : rest;
}

/** What is left of a stored entry once the form's draft is taken out: null if nothing is, undefined if it holds none. */
export function withoutDraft(name: string, stored: string, values: FormValues): string | null | undefined {
  const form = {
    ...values,
    given: values.given.map(plain),
    stray: values.stray.map(plain).filter(Boolean),
    all: values.all.map(plain),
  };
  if (isDraft(name, stored, form, 1)) return null;
  const rest = withoutInner(stored, form, 0);
  return rest === stored ? undefined : String(rest);
}
