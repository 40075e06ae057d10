import { spawn } from 'node:child_process';
import { hasDisplay } from '../../../base/desktop.js';
import { findProgram } from '../../../base/programs.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { Commands } from '../context.js';
import { show, wantsJson } from '../output.js';
import { printQrCode } from '../qr-code.js';

export interface ConsoleLink {
  url: string;
  expires_at: string;
  /** Whether it was handed to the default browser. */
  opened: boolean;
  /** A second link, where the owner has a tunnel. */
  phone_url?: string;
}

interface Options {
  print?: boolean;
  phone?: boolean;
  signOut?: boolean;
}

const WARNING = 'Whoever opens it acts as you, so give it to nobody.';
const FOR_PHONE = 'On your phone, open';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32.exe', 'url.dll,FileProtocolHandler'],
};

async function openInBrowser(url: string): Promise<boolean> {
  const [name = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  const program = hasDisplay() ? findProgram(name) : undefined;
  if (!program) return false;
  const opener = spawn(program, [...args, url], { detached: true, stdio: 'ignore' });
  opener.unref();
  return new Promise((resolve) => opener.on('spawn', () => resolve(true)).on('error', () => resolve(false)));
}

function inWords(lead: string, url: string): string {
  return `${lead} this link, which works once, within five minutes:\n\n  ${url}\n\n${WARNING}`;
}

/** Prints nothing. With `--json` no browser is opened, since that would spend the link that a program asked for. */
export async function openConsole(api: ServerClient, id?: string, wantsBrowser = !wantsJson): Promise<ConsoleLink> {
  const { url, expires_at, public_url } = await api.call('console_link', { id });
  const phone_url = public_url && (await api.call('console_link', { id, phone: true })).url;
  return { url, expires_at, phone_url, opened: wantsBrowser && (await openInBrowser(url)) };
}

export function linkInWords({ url, opened, phone_url }: ConsoleLink): string {
  const here = inWords(opened ? 'The console opens in your browser. If it does not, open' : 'Open', url);
  return phone_url ? `${here}\n\n${FOR_PHONE}:\n\n  ${phone_url}` : here;
}

async function open(api: ServerClient, id: string | undefined, { print, phone, signOut }: Options): Promise<void> {
  if (signOut) return show(await api.call('console_sign_out', {}), 'Every browser is signed out of the console.');
  if (phone) {
    const { url, expires_at } = await api.call('console_link', { id, phone });
    show({ url, expires_at, opened: false }, inWords(FOR_PHONE, url));
    return printQrCode(url);
  }
  const opening = await openConsole(api, id, !print && !wantsJson);
  show(opening, linkInWords(opening));
  if (opening.phone_url) printQrCode(opening.phone_url);
}

export const openCommand: Commands = (program, { api }) => {
  program
    .command('open [id]')
    .description('open the console in your browser, at a request, run or draft if you name one')
    .option('--print', 'only print the link')
    .option('--phone', 'only print the link and QR code for your tunnel (the setting public_url)')
    .option('--sign-out', 'sign every browser out of the console instead')
    .action((id: string | undefined, options: Options) => open(api, id, options));
};
