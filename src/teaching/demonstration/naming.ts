import { fold, squeeze, unique } from '../../base/text.js';
import type { Input } from '../../definition/inputs.js';
import { nameFrom } from '../../definition/names.js';
import { isOf, type UserAction } from './user-actions.js';

const BEGINS_WITH_VERB =
  /^(add|new|create|change|edit|update|delete|remove|send|submit|book|request|upload|register)\b/i;
const MOST_WORDS = 4;

/** A page's heading without the record that it was showing. */
export function headingOf({ before }: UserAction, inputs: readonly Input[]): string {
  const examples = inputs.flatMap(({ example }) => (typeof example === 'string' && example.length > 2 ? example : []));
  const general = examples.reduce((text, example) => text.replaceAll(example, ''), before?.heading ?? '');
  return squeeze(general.replace(/\S*\d\S*/g, '').replace(/\s[|·–—-]\s.*/, '')).replace(/^\P{L}+|\P{L}+$/gu, '');
}

function choreOf(way: readonly UserAction[], result: UserAction, inputs: readonly Input[], isList: boolean): string {
  const heading = headingOf(result, inputs);
  if (isOf(result, 'mark'))
    return `${isList ? 'List' : 'Get'} ${fold(isList ? heading : result.event.value?.label || heading)}`;
  const button = isOf(result, 'press') ? result.event.aim.label : '';
  if (BEGINS_WITH_VERB.test(heading)) return heading;
  const opener = way.flatMap((action) => (isOf(action, 'press') ? action.event.aim.label : [])).at(-1) ?? '';
  if (BEGINS_WITH_VERB.test(opener) && opener.includes(' ')) return opener;
  return button.includes(' ') ? button : `${button || 'Send'} ${fold(heading)}`;
}

/** A name and a description from the page's own words. An assistant or the owner can do better. */
export function namesFor(
  way: readonly UserAction[],
  result: UserAction,
  inputs: readonly Input[],
  isList: boolean,
): { name: string; description: string } {
  const chore = squeeze(choreOf(way, result, inputs, isList));
  const keys = unique(inputs.flatMap(({ identity, description = '' }) => (identity ? fold(description) : []))).join(
    ' and ',
  );
  const site = new URL(result.address).host;
  return {
    name: nameFrom(chore.split(' ').slice(0, MOST_WORDS).join(' ')).replace(/^wbt_/, '') || 'chore',
    description: `${chore} at ${site}${keys && `, found by its ${keys}`}.`,
  };
}
