import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Actions, Notice } from '../components/states.js';
import { RunCard } from '../results/run-card.js';
import { useRun } from '../results/use-run.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { completed } from './form/entries.js';
import { Uploads } from './form/file-control.js';
import { InputsForm, ifWhole, NO_ERRORS } from './form/inputs-form.js';
import { keep, useKept } from './form/use-kept.js';
import type { Entries, Tool } from './types.js';

/** One filling of the form. Its key is stored before anything is sent, so that no resend can write again. */
interface Filling {
  key: string;
  entries: Entries;
  /** The latest run that it led to, and the values that this had. */
  attempt?: { runId: string; sent: string; isRepeat?: boolean };
}

function freshFilling(entries: Entries = {}): Filling {
  return { key: `console-${crypto.randomUUID()}`, entries, attempt: undefined };
}

export function prefill(toolId: string, entries: Entries): void {
  keep(`form.${toolId}`, freshFilling(entries));
}

export function RunForm({ tool }: { tool: Tool }): JSX.Element {
  const [{ key, entries, attempt }, change] = useKept(`form.${tool.id}`, freshFilling);
  const [firstRevision] = useState(tool.revision);
  const [earlierAttempt] = useState(attempt);
  const [refusals, setRefusals] = useState(NO_ERRORS);
  const [uploads, setUploads] = useState(0);
  const { isBusy, error, perform } = useAction();
  const query = useRun(attempt?.runId);
  const run = query.reply?.body;
  const parameters = completed(tool.inputs, entries);
  const sent = JSON.stringify(parameters);
  const writes = tool.wbt_type === 'submitting_form';
  const isKeySpent = run?.errors?.some(({ field }) => field === 'idempotency_key') ?? false;
  const isUnderWay = attempt !== undefined && !run?.finished_at && query.error?.code !== 'not_found';
  const isSpent = run?.finished_at !== undefined && (run.written !== 'no' || run.status === 'unknown' || isKeySpent);
  const isHeld = isBusy || isUnderWay || uploads > 0;

  async function start(how: { dry_run?: boolean; again?: boolean }): Promise<void> {
    const idempotency_key = how.again ? `${key} after ${attempt?.runId}` : key;
    const problem_id = run?.client === 'owner' && run.status !== 'succeeded' ? run.problem_id : undefined;
    change(() => ({ key }));
    const order = { wbt: tool.id, revision: tool.revision, parameters, idempotency_key, problem_id, ...how };
    const { run_id, repeated, errors } = (await ask('run_start', order)).body;
    setRefusals(errors);
    change(() => ({ attempt: run_id ? { runId: run_id, sent, isRepeat: repeated } : undefined }));
  }

  return (
    <Uploads.Provider value={(step) => setUploads((count) => count + step)}>
      {!isSpent && (
        <div class="card stack">
          {tool.revision !== firstRevision && (
            <Notice tone="warning" title="This tool has just been changed">
              What you entered is kept. Look it over before you run it.
            </Notice>
          )}
          <InputsForm
            inputs={tool.inputs}
            values={parameters}
            errors={run?.errors ?? refusals}
            disabled={isUnderWay || uploads > 0}
            onChange={(name, value) => change((last) => ({ entries: { ...last.entries, [name]: value } }))}
          >
            <Actions error={error}>
              <Button tone="primary" icon="play" disabled={isHeld} onClick={ifWhole(() => perform(() => start({})))}>
                Run
              </Button>
              {writes && (
                <Button icon="eye" disabled={isHeld} onClick={ifWhole(() => perform(() => start({ dry_run: true })))}>
                  Preview
                </Button>
              )}
              <span class="hint">
                {writes ? 'A preview fills in the site’s form and stops before sending it.' : 'This only reads.'}
              </span>
            </Actions>
          </InputsForm>
        </div>
      )}
      {attempt?.isRepeat && (
        <Notice tone="warning" title="Nothing was sent now">
          An earlier run has these same values. It is shown below.
        </Notice>
      )}
      {isKeySpent && (
        <Notice tone="warning" title="This form has been sent already, with other values">
          Look at the latest runs below before you send another.
        </Notice>
      )}
      {attempt && !isKeySpent && (
        <RunCard
          key={attempt.runId}
          query={query}
          isOutdated={attempt.sent !== sent}
          isNew={attempt !== earlierAttempt}
        />
      )}
      {(isSpent || (attempt?.isRepeat && isUnderWay)) && (
        <div class="actions">
          <Button tone="primary" icon="plus" onClick={() => change(() => freshFilling())}>
            Start a new run
          </Button>
          <Button onClick={() => change(() => freshFilling(entries))}>Start from these values</Button>
          {attempt?.isRepeat && isSpent && (
            <ConfirmButton
              label="Send it again"
              question="Send the same values a second time?"
              onConfirm={() => start({ again: true })}
            >
              The site may then have it twice.
            </ConfirmButton>
          )}
        </div>
      )}
    </Uploads.Provider>
  );
}
