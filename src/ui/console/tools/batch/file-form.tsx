import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from '../../components/fields.js';
import { ErrorNotice, Loading } from '../../components/states.js';
import { BatchRows } from '../../results/batch-rows.js';
import { CallError } from '../../server/client.js';
import { useAction } from '../../server/use-action.js';
import { useQuery } from '../../server/use-query.js';
import { chosenFileName, sendFile } from '../transfer.js';
import type { Tool } from '../types.js';
import { CheckedFile } from './checked-file.js';

const MOST_BYTES = 100 * 1024 * 1024;

function LatestBatches({ tool }: { tool: Tool }): JSX.Element | null {
  const batches = useQuery('batches', { wbt: tool.id, limit: 5 }, ['runs']).reply?.body.batches;
  if (!batches?.length) return null;
  return (
    <>
      <h2>Latest files</h2>
      <BatchRows batches={batches} />
    </>
  );
}

export function FileForm({ tool }: { tool: Tool }): JSX.Element {
  const [path, setPath] = useState<string>();
  const { isBusy, error, perform } = useAction();
  async function send(file: File): Promise<void> {
    setPath(undefined);
    if (file.size > MOST_BYTES)
      throw new CallError({ error: 'too_large', message: 'A file of rows may be at most 100 MB.' });
    setPath(await sendFile(file));
  }
  function take({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    const file = currentTarget.files?.[0];
    if (file) perform(() => send(file));
  }
  // A browser reports no change when the mended file has the name of the last one.
  function forget({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    currentTarget.value = '';
  }
  const headings = tool.inputs.map(({ name }) => name).join(', ');
  const hint = `CSV, TSV, xlsx, ods, JSON or JSON Lines, with the headings ${headings}. Nothing is sent until you have seen the check.`;
  if (tool.inputs.length === 0) return <p class="lead">This tool has no inputs, so a file has nothing to give it.</p>;
  return (
    <>
      <div class="card stack">
        <Field label="A file with one row for each run" hint={hint}>
          {(ties) => (
            <input {...ties} class="file-chooser" type="file" disabled={isBusy} onClick={forget} onChange={take} />
          )}
        </Field>
        <ErrorNotice error={error} />
      </div>
      {isBusy && <Loading label="Reading" />}
      {path && <CheckedFile key={path} tool={tool} title={chosenFileName(path)} given={{ wbt: tool.id, path }} />}
      <LatestBatches tool={tool} />
    </>
  );
}
