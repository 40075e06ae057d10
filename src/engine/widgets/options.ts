import { caseless, closestFirst, quote, quoteAll } from '../../base/text.js';
import type { Value } from '../../definition/inputs.js';
import { readBoolean } from '../../definition/parameters.js';
import type { Option } from '../../injected/field-state.js';
import { StepFailure } from '../failure.js';
import { type OpenField, unfit } from './widget.js';

const MOST_OPTIONS_SHOWN = 20;

export function noSuchOption(field: OpenField, wanted: string, labels: readonly string[]): StepFailure {
  const known = closestFirst(
    wanted,
    labels.filter((label) => /[\p{L}\p{N}]/u.test(label)),
    String,
  );
  const nearest = known.length > 0 ? `The nearest: ${quoteAll(known.slice(0, 3))}.` : 'It offers none.';
  return unfit(
    field,
    `${quote(field.state.label)} has no option ${quote(wanted)}. ${nearest}`,
    known.slice(0, MOST_OPTIONS_SHOWN),
  );
}

/** The options that a value means: exactly, after case and spacing; by their code only when no label is it. */
export function optionsNamed<Kind extends Option>(options: readonly Kind[], wanted: string): Kind[] {
  const usable = options.filter((option) => !option.disabled);
  const ways: ((option: Kind) => boolean)[] = [
    ({ label }) => label === wanted.trim(),
    ({ label }) => caseless(label) === caseless(wanted),
    ({ title }) => title !== undefined && caseless(title) === caseless(wanted),
    // A numeric code is a row id, which a caller's number could hit by chance.
    ({ value }) => value === wanted && !/^\d+$/.test(wanted),
  ];
  return ways.map((isIt) => usable.filter(isIt)).find((found) => found.length > 0) ?? [];
}

export function theOption<Kind extends Option>(field: OpenField, options: readonly Kind[], wanted: string): Kind {
  const [option, ...twins] = optionsNamed(options, wanted);
  if (!option)
    throw noSuchOption(
      field,
      wanted,
      options.filter(({ disabled }) => !disabled).map(({ label }) => label),
    );
  if (twins.every(({ value }) => value !== undefined && value === option.value)) return option;
  const message = `${quote(field.state.label)} has ${twins.length + 1} options named ${quote(wanted)}.`;
  throw new StepFailure('ambiguous', message, { candidates: [option, ...twins].map(({ label }) => label) });
}

export function asList(value: Value): string[] {
  return (Array.isArray(value) ? value : [String(value)]).filter((item) => item !== '');
}

/** The options that a value asks for. True and false find a "Yes" or a "No". */
export function wantedOptions(field: OpenField, options: readonly Option[], value: Value): Option[] {
  const answer = typeof value === 'boolean' ? options.find(({ label }) => readBoolean(label) === value) : undefined;
  if (answer) return [answer];
  const isSeveral = field.state.type === 'multi_selection_checkboxes';
  const isListInText = isSeveral && typeof value === 'string' && optionsNamed(options, value).length === 0;
  const names = asList(isListInText ? value.split(',').map((name) => name.trim()) : value);
  if (names.length > 1 && !isSeveral)
    throw unfit(field, `${quote(field.state.label)} takes one option, not ${names.length}.`);
  const wanted = names.map((name) => theOption(field, options, name));
  return options.filter((option) => wanted.includes(option));
}

export function readingOf(field: OpenField, chosen: readonly Option[]): string | string[] {
  const labels = chosen.filter(({ value }) => value !== '').map(({ label }) => label);
  return field.state.type === 'multi_selection_checkboxes' ? labels : (labels[0] ?? '');
}
