import type { JSX } from 'preact';
import { LinkButton } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Facts } from '../components/facts.js';
import { Icon } from '../components/icon.js';
import { Notice } from '../components/states.js';
import { timeInWords } from '../components/time.js';
import { ask } from '../server/client.js';
import { Sentence } from '../tools/sentence.js';
import type { RunRecord } from '../tools/types.js';
import { labelOf, valueInWords } from '../tools/words.js';
import { StatusBadge } from './run-rows.js';
import { evidenceOf, isInDoubt, messageOf, STATUSES } from './words.js';

/** "Lines, row 3, Price" for `lines[2].price`. */
function fieldInWords(field: string): string {
  const parts = field
    .split(/\[(\d+)\]\.?/)
    .map((part, index) => (index % 2 ? `row ${Number(part) + 1}` : labelOf(part)));
  return parts.filter(Boolean).join(', ');
}

function Remarks({ title, lines = [] }: { title: string; lines?: string[] }): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul class="remarks">
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

function Preview({ fields }: { fields: NonNullable<RunRecord['preview']> }): JSX.Element {
  const others = fields.filter(({ from = 'tool' }) => from !== 'tool');
  const factsOf = (some: typeof fields): [string, string][] =>
    some.map(({ field, value, from }) => [
      from === 'hidden' ? `${field} (hidden)` : field,
      valueInWords(value) || '(empty)',
    ]);
  return (
    <>
      {others.length > 0 && others.length < fields.length && <h3>Filled in by the tool</h3>}
      <Facts facts={factsOf(fields.filter((field) => !others.includes(field)))} />
      {others.length > 0 && <h3>Already in the form, and sent too</h3>}
      {others.length > 0 && <Facts facts={factsOf(others)} />}
    </>
  );
}

/** How a run stands, and how WBT knows. */
export function Outcome({ run }: { run: RunRecord }): JSX.Element {
  const { status, finished_at, errors, candidates, preview, complete, steps_ahead, resumes_at } = run;
  const isOnlyErrors =
    ['invalid_input', 'validation_error'].includes(status) &&
    errors?.some(({ message }) => run.message.endsWith(message));
  const tone = run.written === 'no' ? 'neutral' : STATUSES[isInDoubt(run) ? 'unknown' : status].tone;
  return (
    <>
      <div class="stack" aria-live="polite">
        <div class="spread">
          <h2>{resumes_at ? 'It waits for the site' : STATUSES[status].headline}</h2>
          <StatusBadge status={status} />
        </div>
        {resumes_at && (
          <p class="message">
            The site is busy, and has asked WBT to wait. The run goes on by itself {timeInWords(resumes_at)}.
          </p>
        )}
        {finished_at && !isOnlyErrors && <p class="message">{messageOf(run)}</p>}
        {finished_at && (
          <p class={`evidence ${tone}`}>
            <Icon name={tone === 'good' ? 'check' : 'alert'} />
            {evidenceOf(run)}
          </p>
        )}
      </div>
      {status === 'running' && !resumes_at && steps_ahead[0] && (
        <p class="lead">
          Now: <Sentence words={steps_ahead[0].words} />
        </p>
      )}
      {complete === false && <Notice tone="warning" title="Not everything could be collected." />}
      <Remarks
        title="What is wrong"
        lines={errors?.map(({ field, message }) => (field ? `${fieldInWords(field)}: ${message}` : message))}
      />
      <Remarks title="What the page has" lines={candidates} />
      {preview && <Preview fields={preview} />}
    </>
  );
}

interface ActionProps {
  run: RunRecord;
  isWatched?: boolean;
  onChange(): void;
}

export function RunActions({ run, isWatched, onChange }: ActionProps): JSX.Element {
  const { run_id, status, request, current, revision, finished_at } = run;
  return (
    <>
      {request && (
        <LinkButton path={`/requests/${request.id}`} tone="primary">
          See what it needs
        </LinkButton>
      )}
      {status === 'running' && !isWatched && (
        <LinkButton path={`/watch/${run_id}`} icon="eye">
          Watch it
        </LinkButton>
      )}
      {status === 'broken' && current && revision !== null && (
        <LinkButton path={`/teach/repair/${run_id}`} tone="primary" icon="edit">
          Repair this step
        </LinkButton>
      )}
      {!finished_at && (
        <ConfirmButton
          label="Stop the run"
          question="Stop this run?"
          onConfirm={() => ask('wbt_run_cancel', { run_id }).then(onChange)}
        >
          A form that has gone out already cannot be called back.
        </ConfirmButton>
      )}
    </>
  );
}
