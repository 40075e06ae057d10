import type { JSX } from 'preact';
import { Panel } from '../components/panel.js';
import { Pending } from '../components/states.js';
import { useQuery } from '../server/use-query.js';
import { SettingsFrame } from './frame.js';
import { type Config, Setting, type SettingName, type Wording } from './setting.js';
import { UploadFolders } from './upload-folders.js';

const GROUPS = ['Every day', 'Runs', 'The assistant', 'The browser', 'The server'] as const;

/** The first two have panels of their own, and the last goes with `wbt telegram`. */
type Listed = Exclude<SettingName, 'upload_folders' | 'public_url' | 'telegram_api'>;

const WORDINGS: Record<Listed, Wording & { group: (typeof GROUPS)[number] }> = {
  download_folder: {
    group: 'Every day',
    label: 'Download folder',
    hint: 'Where tools save files for you.',
    placeholder: 'WBT, in your Downloads',
  },
  notifications: {
    group: 'Every day',
    label: 'Desktop notifications',
    options: [
      ['on', 'When something waits for me'],
      ['off', 'Never'],
    ],
  },
  window: {
    group: 'Every day',
    label: 'Show the browser’s window',
    hint: 'You can always watch it here.',
    options: [
      ['teaching', 'While teaching and signing in'],
      ['always', 'Always'],
      ['never', 'Never'],
    ],
  },
  keep_days: {
    group: 'Every day',
    label: 'Days to keep records',
    hint: 'The screenshots, step logs and files of runs.',
  },
  step_seconds: { group: 'Runs', label: 'Seconds to wait for a field', hint: 'On a page that has stopped changing.' },
  reply_seconds: { group: 'Runs', label: 'Seconds to wait for a site', hint: 'To load a page or answer a form.' },
  parallel_runs: { group: 'Runs', label: 'Runs at once', hint: 'Further runs wait their turn.' },
  listed_tools: { group: 'Runs', label: 'Tools listed to an assistant', hint: 'It finds the others by searching.' },
  model_url: {
    group: 'The assistant',
    label: 'The model’s address',
    hint: 'Any OpenAI-compatible one. Ollama’s is http://127.0.0.1:11434/v1. It sees what your tools read.',
    placeholder: 'None',
  },
  model: { group: 'The assistant', label: 'The model’s name', hint: 'One that can call tools.', placeholder: 'None' },
  browser: {
    group: 'The browser',
    label: 'Chrome or Chromium',
    hint: 'The program’s path. It is used when a browser is next started.',
    placeholder: 'Found by itself',
  },
  own_chrome_folder: {
    group: 'The browser',
    label: 'Your own Chrome’s data folder',
    hint: 'For accounts that sign in there.',
    placeholder: 'Found by itself',
  },
  network: {
    group: 'The browser',
    label: 'Connect to sites',
    hint: 'Through the system’s proxy, WBT cannot stop the browser from sending a form twice.',
    options: [
      ['relay', 'Directly'],
      ['system', 'Through the system’s proxy'],
    ],
  },
  port: { group: 'The server', label: 'Port', hint: 'From the next start. 0 picks a free one.' },
  key_store: {
    group: 'The server',
    label: 'Keep the encryption key',
    hint: 'It applies when the key is made or rotated.',
    options: [
      ['auto', 'In the keyring, if there is one'],
      ['file', 'In a file'],
    ],
  },
};

function Groups({ config }: { config: Config }): JSX.Element {
  const names = Object.keys(WORDINGS) as Listed[];
  return (
    <>
      <UploadFolders config={config} />
      {GROUPS.map((group) => (
        <Panel key={group} title={group}>
          <div class="field-pair">
            {names
              .filter((name) => WORDINGS[name].group === group)
              .map((name) => (
                <Setting key={name} config={config} name={name} wording={WORDINGS[name]} />
              ))}
          </div>
        </Panel>
      ))}
      <p class="hint">
        WBT keeps everything in <code>{config.home}</code>.
      </p>
    </>
  );
}

export function GeneralPage(): JSX.Element {
  const query = useQuery('config_list', {}, ['settings']);
  return (
    <SettingsFrame tab="/settings/general">
      {query.reply ? <Groups config={query.reply.body} /> : <Pending query={query} />}
    </SettingsFrame>
  );
}
