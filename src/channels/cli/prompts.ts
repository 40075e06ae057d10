import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../base/decode-text.js';
import { WbtError } from '../../base/errors.js';
import { harmless } from '../../base/text.js';
import type { ServerClient } from '../../client/server-client.js';
import type { SecretName } from '../../engine/host.js';
import type { BodyOf } from '../../operations/list.js';
import { wantsJson } from './output.js';

export const hasTerminal: boolean = Boolean(process.stdin.isTTY && process.stdout.isTTY) && !wantsJson;

/** Ctrl-C or Escape at a question. Whatever waits for the answer must be stopped too, or it could still write. */
export class Cancelled extends WbtError {
  constructor() {
    super('conflict', 'Cancelled. Nothing more was changed.');
  }
}

export function answered<T>(answer: T): Exclude<T, symbol> {
  if (typeof answer === 'symbol') throw new Cancelled();
  return answer as Exclude<T, symbol>;
}

export async function agrees(question: string, initialValue = true): Promise<boolean> {
  const { confirm } = await import('@clack/prompts');
  return answered(await confirm({ message: harmless(question), initialValue }));
}

export async function askSecret(name: SecretName, origin: string): Promise<string> {
  const { password, text } = await import('@clack/prompts');
  const validate = (value: string | undefined): string | undefined => (value ? undefined : 'It must not be empty.');
  if (name === 'username') return answered(await text({ message: `Your user name at ${origin}`, validate }));
  return answered(await password({ message: `Your password at ${origin}`, validate }));
}

/** A secret from a hidden prompt, or from standard input where that is no terminal. */
export async function hiddenOrPiped(message: string, noun = 'secret'): Promise<string> {
  if (process.stdin.isTTY) {
    const { password } = await import('@clack/prompts');
    const typed = await password({
      message,
      output: process.stdout.isTTY && !wantsJson ? process.stdout : process.stderr,
    });
    if (typeof typed === 'string' && typed) return typed;
    throw new WbtError('conflict', 'Cancelled. Nothing was stored.');
  }
  // Only the line's end goes: spaces can be part of a password.
  const secret = decodeText(await buffer(process.stdin)).replace(/[\r\n]+$/, '');
  if (secret && !/[\r\n]/.test(secret)) return secret;
  throw new WbtError(
    'invalid_arguments',
    `Standard input ${secret ? 'has several lines' : 'is empty'}. Nothing was stored.`,
    `Give the ${noun} as one line.`,
  );
}

/** Asks for both secrets and stores them together, so that a run that waits does not try half of a new pair. */
export async function askCredentials(
  api: ServerClient,
  account: string,
  origin: string,
): Promise<BodyOf<'secret_set'>> {
  const { text } = await import('@clack/prompts');
  const message = `Your user name at ${origin}`;
  const username =
    answered(await text({ message, placeholder: 'Empty, to keep the stored one or if it asks for none' })) || undefined;
  const password = await askSecret('password', origin);
  return api.call('secret_set', { account, origin, username, password });
}

export async function askCode(): Promise<string> {
  const { text } = await import('@clack/prompts');
  return answered(
    await text({ message: 'The code', validate: (value) => (value?.trim() ? undefined : 'It must not be empty.') }),
  );
}
