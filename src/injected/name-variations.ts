import { memoised } from '../base/memo.js';
import { gist, plainWords } from '../decide/meaning.js';
import type { Field } from './field.js';

/** The names that markup gives to what a person calls "First name" or "email". */

const AFFIXES = /^(id|txt|tb|inp|input|fld|field|ctl|sel|select|chk|cb|ddl|form|frm|box|text)$/;

const KINDS: [called: RegExp, markup: string][] = [
  [/^email$/, '[type=email], [autocomplete~=email]'],
  [/^(password|pass|pwd)$/, '[type=password]'],
  [/^(phone|tel|mobile)$/, '[type=tel], [autocomplete~=tel]'],
  [/^(search|query|search box|search field)$/, '[type=search], [role=searchbox], [name=q], [name=query]'],
  [/^(username|user|login)$/, '[autocomplete~=username], [name=login], [name=user]'],
  [/^(url|website|web site)$/, '[type=url], [autocomplete~=url]'],
  [/^(file|attachment|upload)$/, '[type=file]'],
  [/^zip$/, '[autocomplete~=postal-code]'],
  [/^first name$/, '[autocomplete~=given-name], [name=fname]'],
  [/^last name$/, '[autocomplete~=family-name], [name=lname]'],
];

const joined = memoised((name): string => plainWords(name).join(''));

const spellingsOf = memoised((code): string[] => {
  const innermost = /([^[\].$:]+)[\][]*$/.exec(code)?.[1] ?? code;
  return [code, innermost].flatMap((name) => {
    const words = plainWords(name);
    const core = words.filter((word, index) => !AFFIXES.test(word) || (index > 0 && index < words.length - 1));
    return [words.join(''), core.join('')];
  });
});

/** `first_name`, `firstName`, `txtFirstName` and `user[first_name]` are all "First name". */
export function isVariationOf(wanted: string, code: string): boolean {
  return joined(wanted) !== '' && spellingsOf(code).includes(joined(wanted));
}

/** Whether the markup declares the field to be of the kind that the words name, as `type="email"` does. */
export function isOfKind(wanted: string, { control }: Field): boolean {
  const called = gist(wanted);
  return KINDS.some(([pattern, markup]) => pattern.test(called) && control.matches(markup));
}
