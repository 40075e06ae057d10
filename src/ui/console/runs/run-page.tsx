import type { JSX } from 'preact';
import { Button, LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Empty, Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { goTo } from '../location.js';
import { Collected, ValueList } from '../results/collected.js';
import { DataTable } from '../results/data-table.js';
import { Outcome, RunActions } from '../results/outcome.js';
import { Screenshot } from '../results/screenshot.js';
import { useRun } from '../results/use-run.js';
import { isInDoubt } from '../results/words.js';
import { prefill } from '../tools/run-form.js';
import { isEntries, type RunRecord } from '../tools/types.js';
import { byActor, labelOf } from '../tools/words.js';
import { Doubt } from './doubt.js';
import { HalfDone } from './half-done.js';
import { History } from './history.js';
import { NoteForm } from './note-form.js';
import { Parts } from './parts.js';
import { Receipts } from './receipts.js';
import { Healed, Timeline } from './timeline.js';

const RUN_LIST = { name: 'Runs', path: '/runs' };

function Parameters({ run }: { run: RunRecord }): JSX.Element | null {
  const entries = Object.entries(run.parameters);
  const isTable = (value: unknown): value is unknown[] => Array.isArray(value) && value.some(isEntries);
  if (entries.length === 0) return null;
  return (
    <Panel title="Values">
      <ValueList values={entries.filter(([, value]) => !isTable(value))} />
      {entries.map(
        ([name, value]) =>
          isTable(value) && (
            <div key={name} class="stack">
              <h3>{labelOf(name)}</h3>
              <DataTable name={name} rows={value} />
            </div>
          ),
      )}
    </Panel>
  );
}

function kindOf({ dry_run, revision, history, part_of, row }: RunRecord): string {
  if (part_of) return row ? `Row ${row} of a run,` : 'A part of a run,';
  if (history.some(({ test_submission }) => test_submission)) return 'A test while teaching,';
  return `${dry_run ? 'A preview' : 'A run'}${revision ? ` of revision ${revision}` : ''},`;
}

export function RunPage({ id }: { id: string }): JSX.Element {
  const query = useRun(id);
  if (!query.reply) {
    return (
      <Page title="Run" parent={RUN_LIST}>
        <Pending query={query} ifMissing={<Empty icon="history" title="There is no such run" />} />
      </Page>
    );
  }
  const { body: run, image } = query.reply;
  const { current, part_of } = run;
  const parent = part_of ? { name: 'The whole run', path: `/runs/${part_of}` } : RUN_LIST;
  // The form takes one set of values, and sends it as the tool's own account.
  const fitsForm = !run.account && !run.is_of_rows;
  function reuse({ id: toolId, name }: NonNullable<typeof current>): void {
    prefill(toolId, run.parameters);
    goTo(`/tools/${name}`);
  }
  const lead = (
    <>
      {kindOf(run)} begun <Time at={run.created_at} /> {byActor(run.client)}
      {run.account && `, as “${run.account}”`}
    </>
  );
  const toTool = current && (
    <LinkButton path={`/tools/${current.name}`} icon="tool">
      The tool
    </LinkButton>
  );
  return (
    <Page title={run.wbt} parent={parent} lead={lead} actions={toTool}>
      <section class="card stack" aria-label="The outcome">
        <Outcome run={run} />
        <div class="actions">
          <RunActions run={run} onChange={query.retry} />
          {current && run.finished_at && !isInDoubt(run) && !part_of && fitsForm && (
            <Button onClick={() => reuse(current)}>Start a new run from this one</Button>
          )}
        </div>
      </section>
      {run.need && (
        <p class="hint message">
          It is part of the problem <a href={`#/problems/${run.problem_id}`}>{run.need.slice(0, 120)}</a>
        </p>
      )}
      {isInDoubt(run) && <Doubt run={run} onChange={query.retry} />}
      <HalfDone run={run} onChange={query.retry} />
      <Parts run={run} />
      <Receipts run={run} hasScreenshot={image !== undefined} />
      <Collected run={run} />
      <Healed run={run} />
      <Timeline run={run} />
      {image && run.finished_at && (
        <div class="card stack">
          <Screenshot image={image} isPreview={run.status === 'previewed'} />
        </div>
      )}
      <Parameters run={run} />
      <Panel title="History">
        <History entries={run.history} />
      </Panel>
      {!run.need && (
        <details class="more">
          <summary>Add a note</summary>
          <NoteForm id={run.problem_id} isOpen={run.status !== 'succeeded' && !run.dry_run} />
        </details>
      )}
    </Page>
  );
}
