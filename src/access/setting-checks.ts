import { once } from 'node:events';
import { existsSync, mkdtempSync, opendirSync, rmdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { headline, systemCode } from '../base/errors.js';
import type { Home } from '../base/home.js';
import { InvalidField, parse } from '../base/schema.js';
import { type SettingName, type Settings, settingsSchema, storedSettings, writeSetting } from '../base/settings.js';
import { unique } from '../base/text.js';
import { tryBrowser } from '../browser/launch.js';
import { isInside } from './uploads.js';

/** A new value of a setting is tried before it is stored. One that is stored is only parsed, so that WBT always starts. */

interface Place {
  home: Home;
  /** Of the server, if it is running. */
  port: number | undefined;
}

class Unusable extends Error {}

/** Browsers and `fetch` refuse these, as the Fetch standard says. */
const BLOCKED_PORTS = [
  1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10_080,
];
const PROBE_MS = 2000;

async function freePort(port: number, place: Place): Promise<number> {
  if (port === 0 || port === place.port) return port;
  if (port < 1024) throw new Unusable("The ports below 1024 are the system's own. Choose a higher one.");
  if (BLOCKED_PORTS.includes(port)) throw new Unusable(`Browsers refuse to open port ${port}. Choose another.`);
  const trial = createServer().listen(port, '127.0.0.1');
  await once(trial, 'listening').catch((error) => {
    const reason = systemCode(error) === 'EADDRINUSE' ? 'is in use by another program' : 'cannot be used';
    throw new Unusable(`Port ${port} ${reason}. Choose another.`);
  });
  await once(trial.close(), 'close');
  return port;
}

/** The server has no working folder that would mean anything to the owner. */
function fullPath(given: string): string {
  const path = /^~(\/|$)/.test(given) ? join(homedir(), given.slice(1)) : given;
  if (isAbsolute(path)) return resolve(path);
  throw new Unusable(`Give the full path of "${given}", starting with / or ~.`);
}

function readableFolder(path: string): string {
  try {
    opendirSync(path).closeSync();
    return path;
  } catch (error) {
    throw new Unusable(systemCode(error) === 'EACCES' ? `${path} may not be read.` : `${path} is not a folder.`);
  }
}

async function outsideHome(path: string, { home }: Place): Promise<string> {
  if (await isInside(home.root, path))
    throw new Unusable(`${home.root} is for WBT's own files. Choose another folder.`);
  return path;
}

async function uploadFolders(given: string[], place: Place): Promise<string[]> {
  // One that has gone from the disk must not keep the others from being changed.
  const known = [storedSettings(place.home).upload_folders].flat();
  const usable = async (folder: string): Promise<string> =>
    known.includes(folder) ? folder : outsideHome(readableFolder(fullPath(folder)), place);
  return unique(await Promise.all(given.map(usable)));
}

/** It is made with the first download, so it is enough that it can be. */
async function downloadFolder(given: string, place: Place): Promise<string> {
  const path = fullPath(given);
  let nearest = path;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await outsideHome(readableFolder(nearest), place);
  try {
    rmdirSync(mkdtempSync(join(nearest, '.wbt-')));
  } catch {
    throw new Unusable(`Nothing can be saved in ${nearest}. Choose another folder.`);
  }
  return path;
}

function chromeFolder(given: string): string {
  const path = readableFolder(fullPath(given));
  const isChromes = (folder: string): boolean =>
    ['Local State', 'DevToolsActivePort'].some((name) => existsSync(join(folder, name)));
  if (isChromes(path)) return path;
  if (isChromes(dirname(path))) throw new Unusable(`That is one profile. Give the folder above it: ${dirname(path)}`);
  throw new Unusable(`${path} is not Chrome's. Give the folder above the "Profile Path" at chrome://version.`);
}

async function workingBrowser(given: string): Promise<string> {
  const { path } = await tryBrowser(given.includes('/') ? fullPath(given) : given).catch((error) => {
    throw new Unusable(`${headline(error).replace(/\.?$/, '.')} Give the path of Chrome or Chromium.`);
  });
  return path;
}

/** A service may be switched off for now, so its address is refused only for what can never work. */
function serviceAddress(given: string, place: Place, ownPart: RegExp): string {
  const { hostname, port, pathname, origin } = new URL(given);
  if (port === '0' || BLOCKED_PORTS.includes(Number(port))) throw new Unusable(`Port ${port} cannot be called.`);
  if (['127.0.0.1', 'localhost'].includes(hostname) && port === String(place.port))
    throw new Unusable("That is WBT's own address.");
  if (ownPart.test(pathname))
    throw new Unusable(`WBT adds the end of the address itself. Give ${origin}${pathname.replace(ownPart, '')}`);
  return given;
}

async function listsModels(url: string): Promise<boolean> {
  const asking = fetch(`${url}/models`, { redirect: 'manual', signal: AbortSignal.timeout(PROBE_MS) });
  const response = await asking.catch(() => undefined);
  await response?.body?.cancel();
  // Without a key, a service answers 401 at the right address.
  return response !== undefined && [200, 401].includes(response.status);
}

async function modelAddress(given: string, place: Place): Promise<string> {
  serviceAddress(given, place, /\/(chat\/completions|completions|models)$/);
  const isBare = new URL(given).pathname === '/';
  if (isBare && (await listsModels(`${given}/v1`)) && !(await listsModels(given)))
    throw new Unusable(`Its models are at ${given}/v1. Give that address.`);
  return given;
}

function modelName(given: string): string {
  if (/^https?:\/\/|\p{Cc}/u.test(given)) throw new Unusable("This must be a model's name, as in qwen3:8b.");
  return given;
}

type Check<Value> = (value: Value, place: Place) => Value | Promise<Value>;

/** Each gives the value to store. The schema says all that there is to say about the other settings. */
const CHECKS: { [Name in SettingName]?: Check<Settings[Name]> } = {
  port: freePort,
  browser: workingBrowser,
  own_chrome_folder: chromeFolder,
  upload_folders: uploadFolders,
  download_folder: downloadFolder,
  model_url: modelAddress,
  model: modelName,
  telegram_api: (given, place) => serviceAddress(given, place, /\/bot(\d+:.*)?$/),
};

async function usableValue<Name extends SettingName>(name: Name, given: unknown, place: Place): Promise<unknown> {
  // The schema would read an empty text as 0, and true as 1.
  const isMiscounted = typeof settingsSchema.parse({})[name] === 'number' && !/^\s*\d+\s*$/.test(String(given));
  const settings = parse(settingsSchema, { [name]: isMiscounted ? Number.NaN : given }, 'invalid_arguments');
  const check: Check<Settings[Name]> | undefined = CHECKS[name];
  try {
    return check && settings[name] !== '' ? await check(settings[name], place) : settings[name];
  } catch (error) {
    throw error instanceof Unusable ? new InvalidField(name, error.message) : error;
  }
}

/** Stores one setting if it can work; `undefined` returns it to its default. */
export async function changeSetting(name: SettingName, given: unknown, place: Place): Promise<void> {
  writeSetting(place.home, name, given === undefined ? undefined : await usableValue(name, given, place));
}
