import { createContext, type JSX } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import { Button } from '../../components/button.js';
import { Field } from '../../components/fields.js';
import { CallError } from '../../server/client.js';
import { useAction } from '../../server/use-action.js';
import { chosenFileName, sendFile } from '../transfer.js';
import { valueInWords } from '../words.js';
import type { ControlProps } from './controls.js';
import { hintFor, labelFor } from './entries.js';

const MOST_BYTES = 200 * 1024 * 1024;

/** Where a file may come from this device: told of each upload, so that nothing is run before it has ended. */
export const Uploads = createContext<((change: 1 | -1) => void) | undefined>(undefined);

export function FileControl({ input, value, error, onChange }: ControlProps): JSX.Element {
  const count = useContext(Uploads);
  const chooser = useRef<HTMLInputElement>(null);
  const sending = useAction();
  const where = count
    ? 'Choose a file, or type its full path on the computer that runs WBT.'
    : 'The full path of a file in one of the upload folders.';
  async function send(file: File): Promise<void> {
    if (file.size > MOST_BYTES) throw new CallError({ error: 'too_large', message: 'A file may be at most 200 MB.' });
    count?.(1);
    onChange(await sendFile(file).finally(() => count?.(-1)));
  }
  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0];
    if (file) sending.perform(() => send(file));
    currentTarget.value = '';
  }
  const path = valueInWords(value);
  const chosenName = count && chosenFileName(path);
  return (
    <Field label={labelFor(input)} hint={`${hintFor(input)} ${where}`} error={sending.error?.message ?? error}>
      {(ties) => (
        <div class="file-control">
          <input
            {...ties}
            value={chosenName ?? path}
            readOnly={chosenName !== undefined}
            spellcheck={false}
            autocapitalize="none"
            onInput={(event) => onChange(event.currentTarget.value || null)}
          />
          {chosenName && <Button onClick={() => onChange(null)}>Clear</Button>}
          {count && !chosenName && (
            <Button icon="upload" disabled={sending.isBusy} onClick={() => chooser.current?.click()}>
              {sending.isBusy ? 'Sending…' : 'Choose'}
            </Button>
          )}
          {count && <input ref={chooser} type="file" hidden onChange={take} />}
        </div>
      )}
    </Field>
  );
}
