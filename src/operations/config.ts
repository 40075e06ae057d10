import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { isRemote, requireAtComputer } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import {
  existingFolder,
  overridingVariable,
  SETTING_NAMES,
  type SettingName,
  settingsSchema,
  writeSetting,
} from '../base/settings.js';
import { unique } from '../base/text.js';
import { findBrowser } from '../browser/executable.js';
import { ownerOperation } from './operation.js';

/** These say which programs run, which files can be reached, who can reach the server and whom it talks to. */
const AT_THE_COMPUTER: SettingName[] = [
  'port',
  'public_url',
  'browser',
  'own_chrome_folder',
  'key_store',
  'network',
  'upload_folders',
  'download_folder',
  'model_url',
  'telegram_api',
];

/** The server has no working folder that would mean anything to the owner. */
function fullPath(given: string): string {
  const path = /^~(\/|$)/.test(given) ? join(homedir(), given.slice(1)) : given;
  if (isAbsolute(path)) return path;
  throw new WbtError('invalid_arguments', `Give the full path of "${given}", starting with / or ~.`);
}

async function checked(name: SettingName, value: unknown, folders: readonly string[]): Promise<unknown> {
  if (name === 'upload_folders' && Array.isArray(value)) {
    // One that has gone from the disk must not keep the others from being changed.
    return unique(value.map((given) => (folders.includes(given) ? given : existingFolder(fullPath(String(given))))));
  }
  if (typeof value !== 'string' || value === '') return value;
  if (name === 'browser') return findBrowser(value.includes('/') ? fullPath(value) : value);
  if (name === 'own_chrome_folder') return existingFolder(fullPath(value));
  return name === 'download_folder' ? fullPath(value) : value;
}

const listSettings = ownerOperation({
  name: 'config_list',
  effect: 'reads',
  command: 'config list',
  async run({ services: { settings, home, addresses }, caller }) {
    const variables = SETTING_NAMES.flatMap((name) => {
      const variable = overridingVariable(name);
      return variable ? [{ name, variable }] : [];
    });
    return {
      body: {
        home: home.root,
        url: addresses.local,
        settings: settings(),
        defaults: settingsSchema.parse({}),
        variables,
        locked: isRemote(caller) ? AT_THE_COMPUTER : [],
      },
    };
  },
});

/** Change one setting. Without a value, it returns to its default. */
const setSetting = ownerOperation({
  name: 'config_set',
  input: closed({ name: z.enum(SETTING_NAMES), value: z.unknown().optional() }),
  effect: 'records',
  command: 'config set',
  async run({ services: { settings, home }, caller }, { name, value }) {
    if (AT_THE_COMPUTER.includes(name)) requireAtComputer(caller);
    const folders = name === 'upload_folders' ? settings().upload_folders : [];
    writeSetting(home, name, await checked(name, value, folders));
    return { body: { name, value: settings()[name] } };
  },
});

export const CONFIG_OPERATIONS = [listSettings, setSetting] as const;
