import { z } from 'zod';
import { WbtError } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { LIMITS } from '../../base/limits.js';
import { originOf } from '../../base/origin.js';
import { CODE } from '../../decide/sign-in-words.js';
import type { LongTarget } from '../../definition/target.js';
import { asLiteral } from '../../definition/template.js';

/** Reads a file of Chrome's DevTools Recorder. Its steps are only ever played to our own recorder. */

export interface FileStep extends Pick<z.output<typeof stepSchema>, 'url' | 'key' | 'value'> {
  /** Counted from 1, as the Recorder's panel lists them. */
  number: number;
  type: 'navigate' | 'click' | 'doubleClick' | 'hover' | 'change' | 'keyDown';
  targets: LongTarget[];
  leadsTo?: string;
}

export interface RecorderFile {
  url: string;
  steps: FileStep[];
  hadSignIn: boolean;
  notes: string[];
}

const PLAYED = ['navigate', 'click', 'doubleClick', 'hover', 'change', 'keyDown'];
const OF_NO_EFFECT = ['keyUp', 'scroll', 'setViewport', 'emulateNetworkConditions', 'close', 'waitForElement'];
const PASSWORD = /pass(word|wd|wort|phrase|code)|\bpwd?\b|\bpass\b|kennwort|mot de passe|contraseña|senha/i;

const stepSchema = z.looseObject({
  type: z.string(),
  url: z.string().optional(),
  key: z.string().optional(),
  value: z.string().optional(),
  selectors: z.array(z.union([z.string(), z.array(z.string())])).default([]),
  assertedEvents: z.array(z.looseObject({ url: z.string().optional() })).default([]),
});

export function isRecorderFile(data: unknown): boolean {
  return isRecord(data) && Array.isArray(data.steps) && !('format' in data) && !('pages' in data);
}

function refusal(message: string): WbtError {
  return new WbtError('invalid_definition', message, 'Nothing was imported.');
}

/** The finder sees through shadow roots, so the last part of a path is enough. It knows no XPath. */
function targetsOf(selector: string | string[]): LongTarget[] {
  const parts = [selector].flat();
  const last = parts.at(-1) ?? '';
  const name = parts.flatMap((part) => /^(?:aria|text)\/([^[].*?)(?:\[role="\w+"\])?$/s.exec(part)?.[1] ?? []).at(-1);
  const find = name ?? (/^(aria|text|xpath)\//.test(last) ? undefined : `css=${last.replace(/^pierce\//, '')}`);
  return find?.trim() ? [{ find: asLiteral(find.trim()) }] : [];
}

function stepOf(data: unknown, index: number): FileStep[] {
  const number = index + 1;
  const { data: step } = stepSchema.safeParse(data);
  if (!step) throw refusal(`Step ${number} is not a step of the Recorder.`);
  const { type, url, key, value, selectors, assertedEvents } = step;
  if (type === 'waitForExpression' || type === 'customStep')
    throw refusal(
      `Step ${number} (${type}) is raw JavaScript, which a WBT cannot hold. Remove it in the Recorder, and export again.`,
    );
  if (OF_NO_EFFECT.includes(type) || (type === 'keyDown' && !/^(Enter|Escape|Arrow\w+)$/.test(key ?? ''))) return [];
  if (!PLAYED.includes(type)) throw refusal(`Step ${number} has the type "${type}", which WBT does not know.`);
  if (type === 'navigate' && !originOf(url ?? '')) return [];
  const leadsTo = assertedEvents.at(-1)?.url;
  return [{ number, type: type as FileStep['type'], url, key, value, targets: selectors.flatMap(targetsOf), leadsTo }];
}

function typesSecret({ type, targets }: FileStep): boolean {
  return type === 'change' && targets.some(({ find = '' }) => PASSWORD.test(find) || CODE.test(find));
}

/** Where the form that holds a secret is sent: at the next step that leads on, or else at the next click or Enter. */
function senderAfter(steps: readonly FileStep[], secret: number): number {
  const typing = steps.findIndex((step, index) => index > secret && step.type === 'change' && !typesSecret(step));
  const own = steps.slice(secret, typing < 0 ? undefined : typing);
  const sender = own.find(({ leadsTo }) => leadsTo) ?? own.find(({ type, key }) => type === 'click' || key === 'Enter');
  return sender ? steps.indexOf(sender) : -1;
}

/** How many steps sign in: at most two other fields, a password, and then perhaps a code. The chore itself must follow. */
function endOfSignIn(steps: readonly FileStep[], from = 0): number {
  const secret = steps.findIndex((step, index) => index >= from && typesSecret(step));
  const sender = secret < 0 ? -1 : senderAfter(steps, secret);
  const typed = steps.slice(from, secret).flatMap(({ type, targets }) => (type === 'change' ? [targets[0]?.find] : []));
  const isSignIn = sender >= 0 && sender < steps.length - 1 && new Set(typed).size <= (from === 0 ? 2 : 0);
  return isSignIn ? endOfSignIn(steps, sender + 1) : from;
}

export function readRecorderFile(data: unknown): RecorderFile {
  if (!isRecord(data) || !Array.isArray(data.steps))
    throw refusal('This is not a file of the Recorder: it has no "steps".');
  if (data.steps.length > LIMITS.steps)
    throw new WbtError('too_large', `A recording may have at most ${LIMITS.steps} steps.`);
  const all = data.steps.flatMap(stepOf);
  const [first] = all;
  if (first?.type !== 'navigate' || !first.url) throw refusal('The recording does not begin by opening a web address.');
  const end = endOfSignIn(all);
  const steps = all.slice(Math.max(end, 1));
  const notes = [
    ...(end > 0
      ? [`The steps up to ${all[end - 1]?.number} sign in. They were left out, and the account does that.`]
      : []),
    ...steps.filter(typesSecret).map(({ number }) => `Step ${number} types a password or a code, so it was left out.`),
  ];
  const landing = all[end - 1]?.leadsTo;
  return {
    url: landing && originOf(landing) === originOf(first.url) ? landing : first.url,
    steps: steps.filter((step) => !typesSecret(step)),
    hadSignIn: end > 0,
    notes,
  };
}
