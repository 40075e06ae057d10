import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import type { DownloadedFile } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { chosenFileName, saveRunFile } from '../tools/transfer.js';
import { isEntries } from '../tools/types.js';
import { valueInWords } from '../tools/words.js';

function isDownloadedFile(value: unknown): value is DownloadedFile {
  return isEntries(value) && typeof value.name === 'string' && typeof value.bytes === 'number' && 'path' in value;
}

/** What a value is searched and sorted by. */
export function textOf(value: unknown): string {
  return isDownloadedFile(value) ? value.name : (chosenFileName(valueInWords(value)) ?? valueInWords(value));
}

function FileButton({ file: { name, bytes, uri = '' } }: { file: DownloadedFile }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const runId = /^wbt:\/\/runs\/(\w+)\//.exec(uri)?.[1];
  const size = bytes < 1024 ** 2 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
  if (!runId) return <span>{name}</span>;
  return (
    <span class="kept-file">
      <Button icon="download" disabled={isBusy} onClick={() => perform(() => saveRunFile(runId, name, bytes))}>
        {name}
      </Button>
      <span class={error ? 'hint wrong' : 'hint'} role="status">
        {error?.code === 'not_found' ? 'This file is no longer kept.' : (error?.message ?? size)}
      </span>
    </span>
  );
}

/** One value of a run, as text; a downloaded file as a button that saves it. */
export function Value({ value }: { value: unknown }): JSX.Element {
  if (!isDownloadedFile(value)) return <span class="message">{textOf(value)}</span>;
  return (
    <>
      {[value, ...(value.others ?? [])].map((file) => (
        <FileButton key={file.name} file={file} />
      ))}
    </>
  );
}
