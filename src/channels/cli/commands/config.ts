import { resolve } from 'node:path';
import { changeSetting } from '../../../access/setting-checks.js';
import { WbtError } from '../../../base/errors.js';
import type { Home } from '../../../base/home.js';
import {
  overridingVariable,
  readSettings,
  SETTING_NAMES,
  type SettingName,
  settingsSchema,
} from '../../../base/settings.js';
import { suggestion } from '../../../base/text.js';
import { runningServer } from '../../../client/autostart.js';
import type { Commands } from '../context.js';
import { columns, remark, show } from '../output.js';

function settingNamed(name: string): SettingName {
  const known = SETTING_NAMES.find((candidate) => candidate === name);
  if (known) return known;
  throw new WbtError(
    'invalid_arguments',
    `There is no setting "${name}".${suggestion(name, SETTING_NAMES)}`,
    '"wbt config" lists them.',
  );
}

/** A path is found from the current folder. */
function fromHere(word: string): string {
  return word === '' || /^~(\/|$)/.test(word) ? word : resolve(word);
}

function valueFor(name: SettingName, words: string[]): unknown {
  if (name === 'upload_folders') return words.filter(Boolean).map(fromHere);
  const [word = ''] = words;
  if (words.length > 1) throw new WbtError('invalid_arguments', `${name} takes one value.`);
  const isPath = name.endsWith('_folder') || (name === 'browser' && word.includes('/'));
  return isPath ? fromHere(word) : word;
}

async function change(home: Home, name: SettingName, value: unknown): Promise<void> {
  const server = await runningServer(home);
  await changeSetting(name, value, { home, port: server && Number(new URL(server.url).port) });
  const variable = overridingVariable(name);
  if (variable) remark(`${variable} is set, and counts for more than this setting.`);
  if (name === 'port') remark('It takes effect at the next start; "wbt stop" ends the running server.');
  const now = readSettings(home)[name];
  show({ [name]: now }, `${name} = ${JSON.stringify(now)}`);
}

export const configCommands: Commands = (program, { home }) => {
  const config = program.command('config').description('show or change settings');
  config
    .command('list', { isDefault: true })
    .description('show every setting')
    .action(() => {
      const settings = readSettings(home);
      const rows = SETTING_NAMES.map((name) => [
        name,
        JSON.stringify(settings[name]),
        settingsSchema.shape[name].description ?? '',
      ]);
      show({ home: home.root, ...settings }, [`Everything is kept in ${home.root} (WBT_HOME).`, '', columns(rows)]);
    });
  config
    .command('get <name>')
    .description('print one setting')
    .action((name: string) => {
      const value = readSettings(home)[settingNamed(name)];
      show(value, [value].flat().map(String));
    });
  config
    .command('set <name> <value...>')
    .description('change a setting')
    .action((name: string, words: string[]) => change(home, settingNamed(name), valueFor(settingNamed(name), words)));
  config
    .command('unset <name>')
    .description('return a setting to its default')
    .action((name: string) => change(home, settingNamed(name), undefined));
};
