import { fold, squeeze, unique } from '../../base/text.js';
import { type Input, isRequired } from '../../definition/inputs.js';
import { nameFrom } from '../../definition/names.js';
import { type Deed, isOf } from './deeds.js';

const BEGINS_WITH_VERB =
  /^(add|new|create|change|edit|update|delete|remove|send|submit|book|request|upload|register)\b/i;
const MOST_WORDS = 4;

/** A page's heading without the record that it was showing. */
export function headingOf({ before }: Deed, inputs: readonly Input[]): string {
  const examples = inputs.flatMap(({ example }) => (typeof example === 'string' && example.length > 2 ? example : []));
  const general = examples.reduce((text, example) => text.replaceAll(example, ''), before?.heading ?? '');
  return squeeze(general.replace(/\S*\d\S*/g, '').replace(/\s[|·–—-]\s.*/, '')).replace(/^\P{L}+|\P{L}+$/gu, '');
}

function choreOf(result: Deed, inputs: readonly Input[], isList: boolean): string {
  const heading = headingOf(result, inputs);
  if (isOf(result, 'mark'))
    return `${isList ? 'List' : 'Get'} ${fold(isList ? heading : result.act.value?.label || heading)}`;
  const button = isOf(result, 'press') ? result.act.aim.label : '';
  if (BEGINS_WITH_VERB.test(heading)) return heading;
  return button.includes(' ') ? button : `${button || 'Send'} ${fold(heading)}`;
}

/** A name and a description from the page's own words. An assistant or the owner can do better. */
export function namesFor(
  result: Deed,
  inputs: readonly Input[],
  isList: boolean,
): { name: string; description: string } {
  const chore = squeeze(choreOf(result, inputs, isList));
  const labels = (wanted: readonly Input[]): string =>
    unique(
      wanted.map(({ name, description }) => (description && description.length < 30 ? fold(description) : name)),
    ).join(', ');
  const keys = labels(inputs.filter(({ identity }) => identity));
  const others = labels(
    inputs.filter((input) => !input.identity).sort((one, other) => Number(isRequired(other)) - Number(isRequired(one))),
  );
  const site = new URL(result.address).host;
  return {
    name: nameFrom(chore.split(' ').slice(0, MOST_WORDS).join(' ')).replace(/^wbt_/, '') || 'chore',
    description: `${chore} at ${site}${keys && `, found by its ${keys}`}${others && `, with ${others}`}.`,
  };
}
