import { z } from 'zod';
import { explain, WbtError } from './errors.js';
import { readIfPresent, writeAtomically } from './files.js';
import { createHome, type Home } from './home.js';
import { publicUrlSchema } from './public-url.js';
import { closed, parse } from './schema.js';

function wholeNumber(least: number, most: number): z.ZodCoercedNumber {
  const error = `This must be a whole number from ${least} to ${most}.`;
  return z.coerce.number({ error }).min(least, { error, abort: true }).max(most, { error, abort: true }).int({ error });
}

/** Empty, or a web address without a closing slash. */
function serviceUrl(example: string): z.ZodType<string, string> {
  return z
    .string()
    .trim()
    .refine((given) => given === '' || (/^https?:\/\/[^@?#\s]+$/.test(given) && URL.canParse(given)), {
      error: `This must be a web address with no user name or query, as in ${example}.`,
    })
    .transform((given) => given.replace(/\/+$/, ''));
}

export const settingsSchema = closed({
  port: wholeNumber(0, 65_535).default(7428).describe('The port on 127.0.0.1; 0 picks a free one. Read at start.'),
  public_url: publicUrlSchema
    .default('')
    .describe('The https address of your own tunnel to the console; empty for none.'),
  browser: z.string().default('').describe('The path of Chrome or Chromium; empty to search for one.'),
  own_chrome_folder: z
    .string()
    .default('')
    .describe('The user data folder of your own Chrome; empty to search the usual places.'),
  window: z
    .enum(['teaching', 'always', 'never'])
    .default('teaching')
    .describe('When the browser is shown, if there is a desktop: teaching, always or never.'),
  notifications: z
    .enum(['on', 'off'])
    .default('on')
    .describe('Whether a new request is announced on the desktop: on or off.'),
  key_store: z
    .enum(['auto', 'file'])
    .default('auto')
    .describe(
      "Where the vault's key is put when it is made or rotated: auto (the OS keyring if there is one) or file.",
    ),
  network: z
    .enum(['relay', 'system'])
    .default('relay')
    .describe("relay keeps the browser from resending a write; system uses the system's proxy and gives that up."),
  upload_folders: z.array(z.string()).default([]).describe('The folders from which an agent may upload files.'),
  download_folder: z
    .string()
    .default('')
    .describe('Where "save_as" puts files; empty for WBT in your download folder.'),
  step_seconds: wholeNumber(1, 120).default(10).describe('How long a step waits for its target on an idle page.'),
  reply_seconds: wholeNumber(1, 600).default(30).describe('How long a site may take to load a page or answer a write.'),
  keep_days: wholeNumber(1, 3650)
    .default(30)
    .describe('For how many days screenshots, step logs, the files of runs and the rows of batches are kept.'),
  listed_tools: wholeNumber(0, 1000).default(25).describe('How many WBTs are listed as tools of their own.'),
  parallel_runs: wholeNumber(1, 32).default(4).describe('How many runs may use the browser at once.'),
  model_url: serviceUrl('http://127.0.0.1:11434/v1')
    .default('')
    .describe('The OpenAI-compatible address of a model for the assistant; empty for none.'),
  model: z.string().trim().default('').describe('The name of the model at that address.'),
  telegram_api: serviceUrl('http://127.0.0.1:8081')
    .default('')
    .describe("Another Bot API server; empty for Telegram's own."),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingName = keyof Settings;

export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];

export const SETTING_VARIABLES: Partial<Record<SettingName, string>> = {
  port: 'WBT_PORT',
  public_url: 'WBT_PUBLIC_URL',
  browser: 'WBT_BROWSER',
  own_chrome_folder: 'WBT_OWN_CHROME_FOLDER',
  window: 'WBT_WINDOW',
  notifications: 'WBT_NOTIFICATIONS',
  key_store: 'WBT_KEY_STORE',
  model_url: 'WBT_MODEL_URL',
  model: 'WBT_MODEL',
  telegram_api: 'WBT_TELEGRAM_API',
};

/** The environment variable that is set for a setting, and so counts for more than what is stored. */
export function overridingVariable(name: SettingName): string | undefined {
  const variable = SETTING_VARIABLES[name];
  return variable && process.env[variable] ? variable : undefined;
}

export function storedSettings(home: Home): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(readIfPresent(home.settingsFile) ?? '{}'));
  } catch (error) {
    throw new WbtError(
      'invalid_arguments',
      `${home.settingsFile} cannot be read: ${explain(error)}`,
      'Mend or delete it.',
    );
  }
}

/** The stored settings, with the environment's on top. Read afresh, so that a change needs no restart. */
export function readSettings(home: Home): Settings {
  const fromEnvironment = Object.entries(SETTING_VARIABLES)
    .map(([name, variable]) => [name, process.env[variable]])
    .filter(([, value]) => value);
  const given = { ...storedSettings(home), ...Object.fromEntries(fromEnvironment) };
  try {
    return parse(settingsSchema, given, 'invalid_arguments');
  } catch (error) {
    const variables = SETTING_NAMES.filter(
      (name) => !settingsSchema.shape[name].safeParse(given[name]).success,
    ).flatMap((name) => overridingVariable(name) ?? []);
    const next = `Mend it in ${variables.join(' and ') || home.settingsFile}.`;
    throw new WbtError('invalid_arguments', `A setting is wrong. ${explain(error)}`, next);
  }
}

/** Stores one setting; `undefined` returns it to its default. */
export function writeSetting(home: Home, name: SettingName, value: unknown): void {
  const checked = parse(settingsSchema, { [name]: value }, 'invalid_arguments');
  const settings = { ...storedSettings(home), [name]: value === undefined ? undefined : checked[name] };
  createHome(home);
  writeAtomically(home.settingsFile, `${JSON.stringify(settings, null, 2)}\n`);
}
