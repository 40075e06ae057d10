import { buffer } from 'node:stream/consumers';
import { Argument } from 'commander';
import { clientInWords } from '../../../access/caller.js';
import { WbtError } from '../../../base/errors.js';
import type { SecretName } from '../../../engine/execution.js';
import type { BodyOf } from '../../../operations/list.js';
import { decodeText } from '../../../teaching/import/definition-text.js';
import type { Commands } from '../context.js';
import { show } from '../output.js';
import { askSecret } from '../questions.js';

export function howToStore(account: string, missing: readonly string[]): string | false {
  return missing.length > 0 && `Next: ${missing.map((name) => `"wbt secret set ${account} ${name}"`).join(', then ')}.`;
}

export function showStored(stored: BodyOf<'secret_set'>): void {
  show(stored, [
    `Stored, encrypted, for ${stored.origin} alone.`,
    ...stored.granted.map(
      ({ client, origins }) =>
        `${clientInWords(client)} may now teach its draft as you on ${origins.join(', ')}. Tell it to go on.`,
    ),
    howToStore(stored.account, stored.missing),
  ]);
}

async function pipedSecret(): Promise<string> {
  // Only the line's end goes: spaces can be part of a password.
  const secret = decodeText(await buffer(process.stdin)).replace(/[\r\n]+$/, '');
  if (secret && !/[\r\n]/.test(secret)) return secret;
  throw new WbtError(
    'invalid_arguments',
    `Standard input ${secret ? 'has several lines' : 'is empty'}. Nothing was stored.`,
    'Give the secret as one line.',
  );
}

export const secretCommands: Commands = (program, { link }) => {
  program
    .command('secret')
    .description('store what an account signs in with')
    .command('set')
    .description('store a secret, from a hidden prompt or from standard input')
    .argument('<account>')
    .addArgument(new Argument('<secret>').choices(['username', 'password']))
    .action(async (name: string, secret: SecretName) => {
      const { origin } = await link.call('secret_destination', { account: name });
      const value = process.stdin.isTTY ? await askSecret(secret, origin) : await pipedSecret();
      showStored(await link.call('secret_set', { account: name, origin, [secret]: value }));
    });
};
