import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Actions, Badge, Notice, Pending } from '../components/states.js';
import { timeInWords } from '../components/time.js';
import { CountBadges, stateOf } from '../results/batch-rows.js';
import { StatusBadge } from '../results/run-rows.js';
import { messageOf } from '../results/words.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { CheckedFile } from '../tools/batch/checked-file.js';
import type { Batch } from '../tools/batch/types.js';
import { useLastBody } from '../tools/listing.js';
import { saveAs } from '../tools/transfer.js';
import { counted, valueInWords } from '../tools/words.js';
import { Chips } from './run-list.js';

const ROWS_SHOWN = 25;

const FILTERS = [
  [undefined, 'All rows'],
  ['went_wrong', 'Went wrong'],
] as const;

function ResultRow({ result }: { result: BodyOf<'batch_results'>['rows'][number] }): JSX.Element {
  const { row, run_id, status, repeated, parameters, data } = result;
  const title = `Row ${row}: ${valueInWords(Object.values(parameters).slice(0, 2)).slice(0, 60)}`;
  if (status === 'pending' || status === 'not_sent') {
    return (
      <li class="unsent-row">
        <strong>{title}</strong>
        <Badge tone="neutral">{status === 'pending' ? 'To go' : 'Not sent'}</Badge>
      </li>
    );
  }
  return (
    <Row
      path={`/runs/${run_id}`}
      icon="play"
      title={title}
      detail={valueInWords(data).slice(0, 200) || messageOf(result)}
      aside={
        <span class="badges">
          {repeated && <Badge tone="neutral">Earlier</Badge>}
          <StatusBadge status={status} />
        </span>
      }
    />
  );
}

function Results({ batch_id }: { batch_id: string }): JSX.Element {
  const [only, setOnly] = useState<'went_wrong'>();
  /** The last row of each page before this one. */
  const [ends, setEnds] = useState<number[]>([]);
  const query = useQuery('batch_results', { batch_id, only, after_row: ends.at(-1), limit: ROWS_SHOWN + 1 }, ['runs']);
  const found = useLastBody(query)?.rows;
  if (!found) return <Pending query={query} />;
  const rows = found.slice(0, ROWS_SHOWN);
  const hasMore = found.length > ROWS_SHOWN;
  function filter(value: string): void {
    setOnly(value ? 'went_wrong' : undefined);
    setEnds([]);
  }
  return (
    <>
      <Chips label="Which rows" choices={FILTERS} value={only} onChange={filter} />
      {rows.length === 0 ? (
        <p class="lead">No row has gone wrong.</p>
      ) : (
        <Rows>
          {rows.map((result) => (
            <ResultRow key={result.row} result={result} />
          ))}
        </Rows>
      )}
      {(hasMore || ends.length > 0) && (
        <div class="actions">
          <Button disabled={ends.length === 0} onClick={() => setEnds(ends.slice(0, -1))}>
            Previous
          </Button>
          <Button disabled={!hasMore} onClick={() => setEnds([...ends, rows.at(-1)?.row ?? 0])}>
            Next
          </Button>
        </div>
      )}
    </>
  );
}

function Advice({ batch: { counts, again, dry_run, wbt } }: { batch: Batch }): JSX.Element {
  if (dry_run) return <p>This was a preview: nothing was sent.</p>;
  return (
    <>
      {counts.in_doubt > 0 && <p>A row in doubt is not sent again. Open it, and say what the site shows.</p>}
      {counts.failed + counts.remaining > 0 && (
        <p>
          {counts.failed > 0 ? 'Mend what is wrong and' : 'To go on,'}{' '}
          <a href={`#/tools/${wbt}?tab=file`}>choose the file again</a>
          {again && ', with “Send every row again” as before'}. What was written is not sent twice.
        </p>
      )}
    </>
  );
}

function Progress({ batch }: { batch: Batch }): JSX.Element {
  const { batch_id, total, counts, status, reason, request, file } = batch;
  const { isBusy, error, perform } = useAction();
  const done = total - counts.remaining;
  useEffect(() => {
    if (status === 'finished') perform(() => ask('batch_acknowledge', { batch_id }));
  }, [batch_id, status]);
  async function download(): Promise<void> {
    const { csv } = (await ask('batch_csv', { batch_id })).body;
    saveAs(`${file.replace(/\.\w+$/, '')}.${batch.dry_run ? 'preview' : 'results'}.csv`, [csv]);
  }
  return (
    <div class="card stack">
      <h2 aria-live="polite">{stateOf(batch).name}</h2>
      <progress class="batch-progress" max={total} value={done} aria-label={`${done} of ${counted(total, 'row')}`} />
      <CountBadges batch={batch} />
      {reason && <Notice tone="warning" title={reason} />}
      {batch.resumes_at && (
        <Notice tone="neutral" title="The site is busy, and has asked WBT to wait.">
          The batch goes on by itself {timeInWords(batch.resumes_at)}.
        </Notice>
      )}
      {request && (
        <Notice tone="warning" title={request.message}>
          <a href={`#/requests/${request.id}`}>Answer it</a>
        </Notice>
      )}
      {status === 'running' ? <p class="hint">It goes on if you close this page.</p> : <Advice batch={batch} />}
      <Actions error={error}>
        <Button icon="download" disabled={isBusy} onClick={() => perform(download)}>
          Download the results
        </Button>
        {status === 'running' && !reason && (
          <Button tone="danger" onClick={() => perform(() => ask('batch_cancel', { batch_id }))}>
            Stop after this row
          </Button>
        )}
      </Actions>
    </div>
  );
}

/** The previewed file is checked once more, with the same answers: it or the tool may have changed since. */
function RunPreviewed({ batch: { wbt, options } }: { batch: Batch }): JSX.Element | null {
  const tool = useQuery('wbt_get', { wbt }, ['catalog']).reply?.body;
  if (!tool) return null;
  if (!options) return <a href={`#/tools/${wbt}?tab=file`}>Choose the file again, to run it</a>;
  return <CheckedFile tool={tool} title="Run it" given={{ ...options, wbt: tool.id }} />;
}

export function BatchPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('batch_status', { batch_id: id }, ['runs', 'requests']);
  const batch = query.reply?.body;
  if (!batch) {
    return (
      <Page title="Rows from a file">
        <Pending query={query} />
      </Page>
    );
  }
  const lead = `${batch.dry_run ? 'A preview' : 'One run'} of ${batch.wbt} for each of ${counted(batch.total, 'row')}.`;
  return (
    <Page title={batch.file} parent={{ name: batch.wbt, path: `/tools/${batch.wbt}?tab=file` }} lead={lead}>
      <Progress key={`progress ${id}`} batch={batch} />
      {batch.dry_run && batch.status !== 'running' && <RunPreviewed key={`run ${id}`} batch={batch} />}
      <Results key={id} batch_id={id} />
    </Page>
  );
}
