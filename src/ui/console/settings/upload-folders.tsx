import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Panel } from '../components/panel.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { Entry } from './frame.js';
import { type Config, lockOn } from './setting.js';

/** It starts from the server's list, as the one on the screen can be a moment behind. */
async function changeFolders(change: (folders: string[]) => string[]): Promise<void> {
  const { settings } = (await ask('config_list', {})).body;
  await ask('config_set', { name: 'upload_folders', value: change(settings.upload_folders) });
}

export function UploadFolders({ config }: { config: Config }): JSX.Element {
  const [typed, setTyped] = useState('');
  const { isBusy, error, perform } = useAction();
  const folders = config.settings.upload_folders;
  const lock = lockOn(config, 'upload_folders');
  const add = (): Promise<void> => changeFolders((now) => [...now, typed.trim()]).then(() => setTyped(''));
  return (
    <Panel title="Upload folders" lead="An assistant can upload files from these folders, and from nowhere else.">
      {folders.length > 0 && (
        <ul class="entries">
          {folders.map((folder) => (
            <Entry key={folder} title={<code>{folder}</code>}>
              <ConfirmButton
                label="Remove"
                name={`Remove ${folder}`}
                question="Stop uploads from this folder?"
                disabled={lock !== undefined}
                onConfirm={() => changeFolders((now) => now.filter((other) => other !== folder))}
              >
                The files in {folder} stay where they are.
              </ConfirmButton>
            </Entry>
          ))}
        </ul>
      )}
      <Form class="setting" onSubmit={() => perform(add)}>
        <TextField
          label="Add a folder"
          hint={lock ?? 'All that is in it can be uploaded, its subfolders too.'}
          placeholder="~/Documents/Invoices"
          error={error?.message}
          disabled={lock !== undefined}
          required
          value={typed}
          onChange={setTyped}
        />
        <div class="setting-state">
          <Button type="submit" disabled={isBusy || lock !== undefined}>
            Add
          </Button>
        </div>
      </Form>
    </Panel>
  );
}
