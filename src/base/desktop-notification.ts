import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasDisplay, missingDesktopVariables } from './desktop.js';
import { findProgram } from './programs.js';

const NOTIFY_MS = 5000;

function withoutMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Each program with its arguments, best first. The words are always arguments, and never part of a script. */
function notifierCommands(title: string, body: string): [string, string[]][] {
  if (process.platform === 'darwin') {
    const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
    return [['osascript', [...script.flatMap((line) => ['-e', line]), '--', title, body]]];
  }
  const service = 'org.freedesktop.Notifications';
  const call = ['call', '--session', '--dest', service, '--object-path', '/org/freedesktop/Notifications'];
  // gdbus reads each argument as a GVariant, whose strings are quoted as JSON's are.
  const texts = [title, withoutMarkup(body)].map((text) => JSON.stringify(text));
  const noExtras = ['@as []', '@a{sv} {}', 'int32 -1'];
  return [
    ['notify-send', ['--app-name=WBT', '--', title, withoutMarkup(body).replaceAll('\\', '\\\\')]],
    ['gdbus', [...call, '--method', `${service}.Notify`, '"WBT"', 'uint32 0', '""', ...texts, ...noExtras]],
  ];
}

/** Does nothing where there is no desktop, or no program to tell it. */
export async function notifyDesktop(title: string, body: string): Promise<void> {
  // A service starts before the desktop does.
  if (!hasDisplay()) Object.assign(process.env, missingDesktopVariables(process.env));
  if (!hasDisplay()) return;
  for (const [name, args] of notifierCommands(title, body)) {
    const program = findProgram(name);
    if (!program) continue;
    await promisify(execFile)(program, args, { timeout: NOTIFY_MS });
    return;
  }
}
