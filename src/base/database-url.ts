import { WbtError } from './errors.js';
import { readIfPresent, writeAtomically } from './files.js';
import type { Home } from './home.js';

export function withoutPassword(url: string): string {
  return url
    .replace(/^(\w+:\/\/[^:/?#]*):[^/?#]*@/, '$1@')
    .replace(/([?&])(ssl)?password=[^&]*/g, '$1')
    .replace(/[?&]+$/, '');
}

/** The address in WBT_DATABASE_URL. An error never quotes it, since it can hold a password. */
function givenDatabaseUrl(): string | undefined {
  const url = process.env.WBT_DATABASE_URL?.trim();
  if (!url) return undefined;
  // The driver takes "postgres://user@/name?host=/socket", which as a URL lacks a host.
  if (/^postgres(ql)?:\/\/[^#\s]*$/.test(url) && URL.canParse(url.replace('@/', '@host/'))) return url;
  throw new WbtError(
    'invalid_arguments',
    'WBT_DATABASE_URL is not the address of a PostgreSQL database.',
    'Write it as postgres://USER:PASSWORD@HOST:5432/NAME, with signs such as / # @ in the password percent-encoded.',
  );
}

export function rememberedUrlOf(home: Home): string | undefined {
  return readIfPresent(home.databaseFile)?.trim() || undefined;
}

/** Undefined for the embedded database. */
export function databaseUrlOf(home: Home): string | undefined {
  return givenDatabaseUrl() ?? rememberedUrlOf(home);
}

/** A client that lacks the variable must not start a server on another database, which knows of none of the writes. */
export function rememberDatabase(home: Home, url: string): void {
  const line = `${withoutPassword(url)}\n`;
  if (readIfPresent(home.databaseFile) !== line) writeAtomically(home.databaseFile, line);
}

/** A server that runs already has its database, whatever the variable says to a client. */
export function requireSameDatabase(home: Home): void {
  const given = givenDatabaseUrl();
  const inUse = rememberedUrlOf(home);
  if (given === undefined || withoutPassword(given) === inUse) return;
  throw new WbtError(
    'conflict',
    `The server is running on ${inUse || 'its own database'}, and WBT_DATABASE_URL names ${withoutPassword(given)}.`,
    'Run "wbt stop" first, or unset the variable.',
  );
}
