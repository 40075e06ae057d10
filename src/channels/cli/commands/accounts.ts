import { Option } from 'commander';
import { WbtError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { BodyOf } from '../../../operations/list.js';
import { BROWSER_CHOICES, type BrowserChoice } from '../../../store/records.js';
import { answerAtTerminal, howToAnswerLater } from '../answer-request.js';
import type { Commands } from '../context.js';
import { columns, EXIT, remark, show } from '../output.js';
import { agrees, askCredentials, hasTerminal } from '../prompts.js';
import { addGrantCommands } from './account-grants.js';
import { howToStore } from './secrets.js';

interface AddOptions {
  url: string;
  usernameField?: string;
  passwordField?: string;
  rememberField?: string;
  codeField?: string;
  passwordOrigin?: string;
  browser?: BrowserChoice;
  byHand?: boolean;
  allowHttp?: boolean;
}

async function signIn(api: ServerClient, name: string, by_hand?: boolean): Promise<void> {
  let login = await api.call('account_login', { name, by_hand });
  let known_request: string | undefined;
  while (!login.done) {
    const { request, in_window } = login;
    if (request && request.id !== known_request) {
      known_request = request.id;
      if (request.kind === 'takeover' && in_window) remark(request.message);
      else if (hasTerminal) await answerAtTerminal(api, request);
      else {
        const next = howToAnswerLater(request);
        process.exitCode = EXIT.waitsForOwner;
        return show({ ...login, status: 'waiting', next }, [request.message, next]);
      }
    }
    login = await api.call('account_login', { name, follow: true, known_request });
  }
  show(login, login.message ?? '');
}

function findingsInWords({ name, url, origin, origins, browser, way, found }: BodyOf<'account_add'>): string {
  const site = new URL(url).origin;
  const others = origins.filter((other) => other !== site && other !== origin);
  const boxes = Object.values(found).flatMap((label) => (label === undefined ? [] : quote(label)));
  const ways = {
    form: `Its sign-in form has ${boxes.join(', ')}.`,
    http_auth: 'It asks by HTTP authentication.',
    by_hand: `You sign in by hand, with "wbt account login ${name}"; no password is needed.`,
  };
  return [
    `The account "${name}" is for ${site}.`,
    origin !== site && `It signs in at ${origin}, and the password will go there alone.`,
    others.length > 0 && `The sign-in also passes through ${others.join(', ')}.`,
    browser === 'own' ? 'It runs in your own Chrome, with the logins that it has.' : ways[way],
  ]
    .filter(Boolean)
    .join(' ');
}

async function addAccount(api: ServerClient, name: string, options: AddOptions): Promise<void> {
  const account = await api.call('account_add', {
    name,
    url: options.url,
    username_field: options.usernameField,
    password_field: options.passwordField,
    remember_field: options.rememberField,
    code_field: options.codeField,
    password_origin: options.passwordOrigin,
    browser: options.browser,
    by_hand: options.byHand,
    allow_http: options.allowHttp,
  });
  const found = findingsInWords(account);
  if (!hasTerminal || account.missing.length === 0) return show(account, [found, howToStore(name, account.missing)]);
  remark(found);
  await askCredentials(api, name, account.origin);
  return signIn(api, name);
}

export const accountCommands: Commands = (program, { api }) => {
  const account = program.command('account').description('the logins that WBTs use');
  account
    .command('add <name>')
    .description('add an account; its sign-in form is found by itself')
    .requiredOption('--url <url>', 'the sign-in page, or a page that leads to it')
    .option('--username-field <label>', 'the label, placeholder or id of the user name box')
    .option('--password-field <label>', 'the same for the password box')
    .option('--remember-field <label>', 'the same for "keep me logged in"')
    .option('--code-field <label>', 'the same for the box of a one-time code')
    .option('--password-origin <origin>', 'where the password is asked for, if that shows only after the user name')
    .addOption(
      new Option('--browser <which>', "own is your own Chrome, with its logins; managed is WBT's").choices(
        BROWSER_CHOICES,
      ),
    )
    .option('--by-hand', 'use no password: you sign in yourself when the site asks')
    .option('--allow-http', 'send the password although the site is not encrypted')
    .action((name: string, options: AddOptions) => addAccount(api, name, options));
  account
    .command('login <name>')
    .description('sign in now, in a window if there is a desktop; you finish what WBT cannot')
    .option('--by-hand', 'use no stored secret, from now until you store a password again')
    .action((name: string, { byHand }: { byHand?: boolean }) => signIn(api, name, byHand));
  account
    .command('list')
    .description('list the accounts and their state')
    .action(async () => {
      const { accounts } = await api.call('account_list', {});
      const rows = accounts.map(({ name, url, state, browser, stored, refusal, doubt, by_hand }) => [
        name,
        new URL(url).origin,
        state.replace('_', ' '),
        [browser === 'own' ? 'own Chrome' : [], by_hand ? 'by hand' : stored].flat().join(', ') || 'no secrets',
        refusal ?? doubt ?? '',
      ]);
      show(
        accounts,
        columns(rows) || 'There are no accounts yet. Add one with "wbt account add NAME --url SIGN_IN_URL".',
      );
    });
  account
    .command('remove <name>')
    .description('remove an account with its secrets and its saved login')
    .option('--yes', 'do not ask')
    .action(async (name: string, { yes }: { yes?: boolean }) => {
      if (!yes && hasTerminal && !(await agrees(`Remove "${name}" and its secrets?`, false)))
        throw new WbtError('conflict', 'Nothing was removed.');
      const removed = await api.call('account_remove', { name });
      show(removed, [
        `"${name}" was removed.`,
        removed.used_by.length > 0 && `Until it is added again, these cannot run: ${removed.used_by.join(', ')}.`,
      ]);
    });
  addGrantCommands(account, api);
};
