import { z } from 'zod';
import { isRemote, requireAtComputer } from '../access/caller.js';
import { changeSetting } from '../access/setting-checks.js';
import { closed } from '../base/schema.js';
import { overridingVariable, SETTING_NAMES, type SettingName, settingsSchema } from '../base/settings.js';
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
  async run({ services: { settings, home, addresses }, caller }, { name, value }) {
    if (AT_THE_COMPUTER.includes(name)) requireAtComputer(caller);
    await changeSetting(name, value, { home, port: addresses.port });
    return { body: { name, value: settings()[name] } };
  },
});

export const CONFIG_OPERATIONS = [listSettings, setSetting] as const;
