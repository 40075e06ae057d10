import { fingerprint } from '../../base/json.js';
import { caseless, quote } from '../../base/text.js';
import { unlessGone } from '../../browser/cdp.js';
import { plainWords } from '../../decide/meaning.js';
import type { Learnt } from '../../definition/learnt.js';
import type { StepOf } from '../../definition/steps.js';
import { asLiteral } from '../../definition/template.js';
import type { Execution } from '../../engine/execution.js';
import { asFailure, StepFailure } from '../../engine/failure.js';
import { type Located, notThere, type Search, search, theOnly } from '../../engine/locate.js';
import { memoryOf, recall } from '../../engine/memory.js';
import { runStep } from '../../engine/run-step.js';
import { waitFor } from '../../engine/waiting.js';
import { type Miss, missesBefore } from '../../injected/strategies.js';
import type { WorkflowReport } from '../../store/records.js';
import type { WorkflowArguments } from './arguments.js';
import { type Box, isSameBox } from './guesses.js';
import { LOOSE, type WorkflowTab } from './tab.js';

export interface FilledField extends Box {
  name: string;
  seen: string;
  report: Partial<WorkflowReport>;
  isSecret: boolean;
}

export class FieldNotFound extends StepFailure {
  constructor(
    { status, seen, details }: StepFailure,
    readonly misses: Miss[],
  ) {
    super(status === 'broken' ? 'not_found' : status, seen, details);
  }
}

const MOST_REMEMBERED = 500;
const PAUSE_MS = 500;
const SECRET_WORDS = /^(pass(word|code|phrase|wd|wort)?|pwd|pin|secret|otp|totp|cvv|cvc)$/;

/** What has been learnt of fields, by client, page and name. The least recently used is forgotten first. */
export type FieldMemory = Map<string, Learnt>;

function remember(memory: FieldMemory, key: string, learnt: Learnt): void {
  memory.delete(key);
  memory.set(key, learnt);
  for (const oldest of [...memory.keys()].slice(0, -MOST_REMEMBERED)) memory.delete(oldest);
}

function namesSecret(name: string): boolean {
  return /passw/i.test(name) || plainWords(name).some((word) => SECRET_WORDS.test(word));
}

interface Found {
  element: Located;
  isRemembered?: boolean;
}

/** Each try waits a little longer than the last. What is no more than a likeness or a guess comes after them all. */
async function findField(execution: Execution, step: StepOf<'fill'>, args: WorkflowArguments): Promise<Found> {
  const { field_name: name, max_retries = 3 } = args;
  const learnt = recall(execution, step);
  const look = async (isLast: boolean): Promise<Search & { isRemembered?: boolean }> => {
    const known = learnt && (await search(execution, step.target, 'field', { learnt, mayHeal: isLast }));
    if (known?.matches.length === 1) return { ...known, isRemembered: true };
    // A password must not end up in whatever box there is.
    const options = { isLoose: true, mayFallBack: isLast && !namesSecret(name) };
    return search({ ...execution, options }, step.target, 'field');
  };
  const isFound = ({ missing }: Search): boolean => missing !== 'element';
  let result = await waitFor(execution, () => look(false), isFound, 0);
  for (let tries = 1; tries <= max_retries && !isFound(result); tries += 1)
    result = await waitFor(execution, () => look(false), isFound, PAUSE_MS * (tries + 1));
  if (!isFound(result)) result = await waitFor(execution, () => look(true), isFound, 0);

  const { matches, isRemembered } = result;
  const [first, second] = matches;
  if (first && !second) return { element: theOnly(result), isRemembered };
  if (first && first.detection.method !== 'fallback_patterns') {
    const candidates = matches.map(({ summary, place }) => [summary, place].filter(Boolean).join(' '));
    throw new StepFailure('ambiguous', `${quote(name)} matches ${matches.length} fields.`, { candidates });
  }
  const misses = missesBefore(undefined, name, learnt !== undefined).map((miss) =>
    miss.method === 'fallback_patterns' && namesSecret(name)
      ? { ...miss, reason: 'A password is never typed into a box that is a guess.' }
      : miss,
  );
  throw new FieldNotFound(await notThere(execution, { ...result, missing: result.missing ?? 'element' }), misses);
}

/** The same box can be called by two names, and only its last value is to be read back. */
async function forgetEarlierValues(execution: Execution, box: Box): Promise<void> {
  const areSame = await Promise.all(execution.filled.map(({ held }) => held && isSameBox(held, box)));
  execution.filled = execution.filled.filter((_filled, index) => !areSame[index]);
}

export async function fillField(tab: WorkflowTab, memory: FieldMemory, args: WorkflowArguments): Promise<FilledField> {
  const { execution } = tab;
  const { field_name: name, field_value: value } = args;
  const { origin, pathname } = new URL(execution.session.tab.url);
  const key = fingerprint([tab.requester.caller.name, origin, pathname, caseless(name)]);
  const step: StepOf<'fill'> = {
    do: 'fill',
    id: 'field',
    target: asLiteral(name),
    value: typeof value === 'string' ? asLiteral(value) : value,
  };
  execution.memory = memoryOf(memory.get(key) ?? {});
  try {
    const hadLearnt = recall(execution, step) !== undefined;
    const { element, isRemembered } = await findField(execution, step, args);
    const { frame, ref } = element;
    const { kind, label, identity } = await frame.call('fieldState', ref);
    const { css: selector } = await frame.call('selectorOf', ref);
    const box = { frame, ref, identity };
    const isGuess = element.detection.method === 'fallback_patterns';
    const isSecret = kind === 'password' || tab.secretLabels.has(label) || [name, label, identity].some(namesSecret);
    if (isSecret) tab.keepSecret(String(value), label);
    if (isGuess) tab.guesses.add(box);
    if (!isRemembered) execution.memory = memoryOf({});
    execution.options = { ...LOOSE, mayFallBack: isGuess };
    await forgetEarlierValues(execution, box);

    const { seen } = await runStep(execution, step).catch((error) => {
      // What a box holds in place of a password is most of that password.
      throw isSecret ? new StepFailure(asFailure(error).status, `${quote(label)} did not take the value.`) : error;
    });
    if (!isGuess) {
      remember(memory, key, execution.memory.learnt);
      await unlessGone(tab.guesses.filledByName(box));
    }
    const [forgotten] = missesBefore(undefined, name, hadLearnt);
    const misses = element.detection.misses.map((miss) => (miss.method === forgotten?.method ? forgotten : miss));
    const said = isSecret ? `${quote(label)} was filled in.` : seen;
    const { method, confidence } = element.detection;
    const report = {
      field_filled: true,
      field_selector: selector,
      detection_method: method,
      confidence,
      misses,
      guessed: isGuess || undefined,
    };
    return { ...box, name, seen: said, report, isSecret };
  } finally {
    execution.memory = undefined;
    execution.options = LOOSE;
  }
}
