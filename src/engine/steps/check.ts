import { quote, squeeze } from '../../base/text.js';
import { readingInWords, showsValue } from '../../decide/same-value.js';
import { valueAsText } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { referencesIn, render, renderValue, wholeReference } from '../../definition/template.js';
import { pageSays } from '../conditions.js';
import type { Execution, Preparation } from '../execution.js';
import { StepFailure } from '../failure.js';
import { type Located, notThere, queryInWords, type Search, search, theOnly } from '../locate.js';
import { waitFor } from '../waiting.js';

function passes({ values }: Execution, { equals, contains }: StepOf<'check'>, { value, language }: Located): boolean {
  if (equals !== undefined && !showsValue(value, renderValue(equals, values), language)) return false;
  return contains === undefined || squeeze(valueAsText(value)).includes(squeeze(render(contains, values)));
}

function mismatch({ values }: Execution, step: StepOf<'check'>, result: Search): StepFailure {
  const wanted =
    step.equals === undefined
      ? `does not contain ${quote(render(step.contains ?? '', values))}`
      : `not ${quote(valueAsText(renderValue(step.equals, values)))}`;
  const shown = result.matches.map(({ value }) => readingInWords(value)).join(' and ');
  const message = `The page shows ${queryInWords(result.query)} as ${shown}, ${wanted}.`;
  // With a parameter in it, a check asks "is this the record that was meant?"
  const isAboutRecord = referencesIn([step.target, step.equals, step.contains]).length > 0;
  return new StepFailure(isAboutRecord ? 'not_found' : 'broken', message, { nearest: [] });
}

export const check: Preparation<'check'> = async (execution, step) => async () => {
  const isPresence = step.equals === undefined && step.contains === undefined;
  const phrase =
    isPresence && typeof step.target === 'string' && !step.target.startsWith('css=') ? step.target : undefined;
  const look = async (): Promise<{ result: Search; passing: number }> => {
    const result = await search(execution, step.target, isPresence ? 'presence' : 'value');
    let passing = result.matches.filter((match) => passes(execution, step, match)).length;
    // Words of the definition may stand inside a sentence. A parameter may not: "No results for ORD-1" has it too.
    const mayBeInText = phrase !== undefined && !wholeReference(phrase);
    if (passing === 0 && mayBeInText && (await pageSays(execution, phrase))) passing = 1;
    return { result, passing };
  };
  const { result, passing } = await waitFor(execution, look, (seen) => seen.passing > 0);
  if (passing === 0 && result.missing) throw await notThere(execution, result);
  const isCounted = execution.notes.rowsPassing !== undefined && result.query.row !== undefined;
  if (isCounted) execution.notes.rowsPassing?.push(Math.min(passing, result.rows.length));
  else if (!isPresence || result.rows.length > 1) theOnly(result);
  if (passing === 0) throw mismatch(execution, step, result);
  const seen = result.matches.find((match) => passes(execution, step, match));
  return `${queryInWords(result.query)} is ${isPresence || !seen ? 'there' : readingInWords(seen.value)}.`;
};
