import { WbtError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { Link } from '../../../link/link.js';
import type { Commands } from '../context.js';
import { columns, remark, show } from '../output.js';
import { agrees, askCredentials, hasTerminal } from '../questions.js';
import { howToStore } from './secrets.js';

interface AddOptions {
  url: string;
  usernameField?: string;
  passwordField?: string;
  rememberField?: string;
  allowHttp?: boolean;
}

async function signIn(link: Link, name: string): Promise<void> {
  const account = await link.call('account_login', { name });
  show(account, account.message);
}

async function addAccount(
  link: Link,
  name: string,
  { url, usernameField, passwordField, rememberField, allowHttp }: AddOptions,
): Promise<void> {
  const fields = { username_field: usernameField, password_field: passwordField, remember_field: rememberField };
  const account = await link.call('account_add', { name, url, ...fields, allow_http: allowHttp });
  const boxes = Object.values(account.found).filter((label) => label !== undefined);
  const found = `The account "${name}" is for ${account.origin}. Its sign-in form has ${boxes.map(quote).join(', ')}.`;
  if (!hasTerminal || account.missing.length === 0) return show(account, [found, howToStore(name, account.missing)]);
  remark(found);
  await askCredentials(link, name, account.origin);
  return signIn(link, name);
}

export const accountCommands: Commands = (program, { link }) => {
  const account = program.command('account').description('the logins that WBTs use');
  account
    .command('add <name>')
    .description('add an account; its sign-in form is found by itself')
    .requiredOption('--url <url>', 'the sign-in page, or a page that leads to it')
    .option('--username-field <label>', 'the label, placeholder or id of the user name box')
    .option('--password-field <label>', 'the same for the password box')
    .option('--remember-field <label>', 'the same for "keep me logged in"')
    .option('--allow-http', 'send the password although the site is not encrypted')
    .action((name: string, options: AddOptions) => addAccount(link, name, options));
  account
    .command('login <name>')
    .description('sign in now with the stored secrets')
    .action((name: string) => signIn(link, name));
  account
    .command('list')
    .description('list the accounts and their state')
    .action(async () => {
      const { accounts } = await link.call('account_list', {});
      const rows = accounts.map(({ name, origin, state, refusal = '' }) => [
        name,
        origin,
        state.replace('_', ' '),
        refusal,
      ]);
      show(
        accounts,
        rows.length > 0
          ? columns(rows)
          : 'There are no accounts yet. Add one with "wbt account add NAME --url SIGN_IN_URL".',
      );
    });
  account
    .command('remove <name>')
    .description('remove an account with its secrets and its saved login')
    .option('--yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      if (!yes && hasTerminal && !(await agrees(`Remove "${name}" and its secrets?`, false)))
        throw new WbtError('conflict', 'Nothing was removed.');
      const removed = await link.call('account_remove', { name });
      show(removed, [
        `"${name}" was removed.`,
        removed.used_by.length > 0 && `Until it is added again, these cannot run: ${removed.used_by.join(', ')}.`,
      ]);
    });
};
