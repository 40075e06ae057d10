import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument } from 'commander';
import { clientInWords } from '../../../access/caller.js';
import type { StoredSecret } from '../../../accounts/accounts.js';
import { headline, WbtError } from '../../../base/errors.js';
import { originOf } from '../../../base/origin.js';
import type { BodyOf } from '../../../operations/list.js';
import type { Commands } from '../context.js';
import { show } from '../output.js';
import { askSecret, hiddenOrPiped } from '../prompts.js';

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

function secretFor(name: StoredSecret, origin: string): Promise<string> {
  if (name !== 'totp' && process.stdin.isTTY) return askSecret(name, origin);
  return hiddenOrPiped(`Your authenticator key or otpauth:// link for ${origin}`);
}

function namedOrigin(address: string): string {
  const origin = originOf(address);
  if (origin) return origin;
  throw new WbtError('invalid_arguments', '--origin is not a web address.', 'Give it as https://example.com.');
}

function writeForm(path: string, html: string): void {
  try {
    writeFileSync(path, html);
  } catch (error) {
    throw new WbtError('invalid_arguments', `The form could not be written: ${headline(error)}`, 'Name another file.');
  }
}

function showRotated(rotated: BodyOf<'secret_rotate'>): void {
  const { key_store, reencrypted, deleted, kept_forms_work, old_keys_left } = rotated;
  show(rotated, [
    `The vault has a new key, ${key_store === 'keyring' ? 'in the OS keyring' : 'in vault.key'}.`,
    kept_forms_work
      ? `Secrets and saved logins encrypted anew: ${reencrypted}. Forms that you keep still work.`
      : `Secrets and saved logins deleted: ${deleted}. "wbt account list" shows what to store again, and "wbt secret form" replaces a form that you keep.`,
    old_keys_left.length > 0 &&
      `The OS keyring did not delete ${old_keys_left.join(', ')}. Delete it there, or rotate again.`,
  ]);
}

export const secretCommands: Commands = (program, { api }) => {
  const secret = program.command('secret').description('store what an account signs in with');

  secret
    .command('set')
    .description('store a secret, from a hidden prompt or from standard input')
    .argument('<account>')
    .addArgument(new Argument('<secret>').choices(['username', 'password', 'totp']))
    .option('--origin <origin>', 'the origin that a waiting request names, where the account has another')
    .action(async (account: string, name: StoredSecret, options: { origin?: string }) => {
      const origin = options.origin
        ? namedOrigin(options.origin)
        : (await api.call('secret_destination', { account })).origin;
      const value = await secretFor(name, origin);
      showStored(await api.call('secret_set', { account, origin, [name]: value }));
    });

  secret
    .command('model-key')
    .description("store the API key of the assistant's model, from a hidden prompt or from standard input")
    .option('--remove', 'delete it')
    .action(async ({ remove }: { remove?: true }) => {
      const stored = await api.call('model_key', {
        key: remove ? undefined : await hiddenOrPiped("The model's API key"),
      });
      show(stored, remove ? 'The key was deleted.' : `Stored, encrypted, for ${stored.origin} alone.`);
    });

  secret
    .command('form <file>')
    .description('write the blank form that seals a password for this server, to keep on a phone or a static host')
    .action(async (file: string) => {
      const path = resolve(file);
      writeForm(path, (await api.call('secret_form', {})).html);
      show({ path }, [
        `Wrote ${path}. It holds no secret, and seals for this server alone.`,
        'Keep it where no agent can change it. When a request asks for a password, paste its seal into the form.',
      ]);
    });

  secret
    .command('rotate')
    .description("replace the vault's key, and encrypt every secret and saved login anew")
    .option('--key-is-lost', 'if the old key cannot be found, delete every secret and saved login; accounts stay')
    .action(async ({ keyIsLost }: { keyIsLost?: true }) =>
      showRotated(await api.call('secret_rotate', { key_is_lost: keyIsLost })),
    );
};
