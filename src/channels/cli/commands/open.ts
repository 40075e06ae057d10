import { spawn } from 'node:child_process';
import { hasDisplay } from '../../../base/desktop.js';
import { findProgram } from '../../../base/programs.js';
import type { Link } from '../../../link/link.js';
import type { Commands } from '../context.js';
import { show, wantsJson } from '../output.js';

export interface ConsoleLink {
  url: string;
  expires_at: string;
  /** Whether it was handed to the default browser. */
  opened: boolean;
}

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

/** Prints nothing. With `--json` no browser is opened, since that would spend the link that a program asked for. */
export async function openConsole(link: Link, id?: string, wantsBrowser = !wantsJson): Promise<ConsoleLink> {
  const invitation = await link.call('console_link', { id });
  return { ...invitation, opened: wantsBrowser && (await openInBrowser(invitation.url)) };
}

export function linkInWords({ url, opened }: ConsoleLink): string {
  const lead = opened ? 'The console opens in your browser. If it does not, open' : 'Open';
  return `${lead} this link, which works once, within five minutes:\n\n  ${url}\n\nWhoever opens it acts as you, so give it to nobody.`;
}

export const openCommand: Commands = (program, { link }) => {
  program
    .command('open [id]')
    .description('open the console in your browser, at a request, run or draft if you name one')
    .option('--print', 'only print the link')
    .option('--sign-out', 'sign every browser out of the console instead')
    .action(async (id: string | undefined, { print, signOut }: { print?: boolean; signOut?: boolean }) => {
      if (signOut) return show(await link.call('console_sign_out', {}), 'Every browser is signed out of the console.');
      const opening = await openConsole(link, id, !print && !wantsJson);
      show(opening, linkInWords(opening));
    });
};
