import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Field } from '../components/fields.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Actions, Loading, Notice } from '../components/states.js';
import { replacePath } from '../location.js';
import { ask, CallError } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { Differences, Steps, Terms } from './outline.js';
import { Review } from './review.js';
import { TOOL_LIST } from './tool-page.js';
import { base64Of } from './transfer.js';
import type { Outline } from './types.js';

/** Room for indentation; the server holds the definition itself to its limit. */
const MOST_BYTES = 2.9 * 1024 * 1024;

function Consent({ outline }: { outline: Outline }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  async function publish(): Promise<void> {
    const { name } = (await ask('import', { definition: outline.definition })).body;
    replacePath(`/tools/${name}`);
  }
  return (
    <div class="card stack">
      {outline.warnings?.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      <p>
        Importing lets it act on {outline.origins.join(', ')}.{' '}
        {outline.differences && `It takes the place of your ${outline.name}, as a new revision.`}
      </p>
      <Actions error={error}>
        <Button tone="primary" disabled={isBusy} onClick={() => perform(publish)}>
          Import {outline.name}
        </Button>
      </Actions>
    </div>
  );
}

export function ImportPage(): JSX.Element {
  const [outline, setOutline] = useState<Outline>();
  const { isBusy, error, perform } = useAction();
  async function read(file: File | undefined): Promise<void> {
    setOutline(undefined);
    if (!file) return;
    if (file.size > MOST_BYTES)
      throw new CallError({ error: 'too_large', message: 'A definition may be at most 1 MB.' });
    setOutline((await ask('outline', { file: await base64Of(file) })).body);
  }
  return (
    <Page title="Import a tool" parent={TOOL_LIST} lead="Nothing is imported until you have seen what it would do.">
      <div class="card stack">
        <Field label="The tool’s file" hint="A .json file that was exported from WBT, or written by hand.">
          {(ties) => (
            <input
              {...ties}
              class="file-chooser"
              type="file"
              onChange={({ currentTarget: { files } }) => perform(() => read(files?.[0]))}
            />
          )}
        </Field>
        {error && (
          <Notice tone="bad" title="This file cannot be imported">
            <p class="message">{[error.message, error.next].filter(Boolean).join('\n')}</p>
          </Notice>
        )}
      </div>
      {isBusy && <Loading label="Reading" />}
      {outline && <Review outline={{ ...outline, warnings: [] }} />}
      {outline?.parts.map((part) => (
        <Panel key={part.name} title={`With it comes ${part.name}`} lead={part.description}>
          {part.differences && <Differences differences={part.differences} />}
          <Terms outline={part} />
          <Steps outline={part} />
        </Panel>
      ))}
      {outline && <Consent outline={outline} />}
    </Page>
  );
}
