import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { saveAs, saveJson } from '../tools/transfer.js';
import type { RunRecord } from '../tools/types.js';
import { counted, labelOf } from '../tools/words.js';
import { DataTable } from './data-table.js';
import { Value } from './value.js';

export function ValueList({ values }: { values: [name: string, value: unknown][] }): JSX.Element {
  return (
    <dl class="facts">
      {values.map(([name, value], index) => (
        <div key={index}>
          <dt>{labelOf(name)}</dt>
          <dd>
            <Value value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function fileNameOf({ wbt, created_at }: RunRecord, list?: string): string {
  // The Swedish way to write a date is year first.
  return [wbt, list, new Date(created_at).toLocaleDateString('sv')].filter(Boolean).join('-');
}

function CsvButton({ run, list }: { run: RunRecord; list?: string }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  async function save(): Promise<void> {
    const { csv } = (await ask('run_csv', { run_id: run.run_id, list })).body;
    saveAs(`${fileNameOf(run, list)}.csv`, [csv]);
  }
  return (
    <>
      <Button
        icon="download"
        aria-label={`CSV of ${list ?? 'the data'}`}
        disabled={isBusy}
        onClick={() => perform(save)}
      >
        CSV
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}

export function Collected({ run }: { run: RunRecord }): JSX.Element | null {
  const entries = Object.entries(run.data ?? {});
  if (entries.length === 0) return null;
  const singles = entries.filter(([, value]) => !Array.isArray(value));
  const lists = entries.flatMap(([name, rows]) => (Array.isArray(rows) ? { name, rows } : []));
  const [onlyList] = lists.length === 1 ? lists : [];
  const downloads = (
    <div class="actions">
      {lists.length < 2 && <CsvButton run={run} list={onlyList?.name} />}
      <Button icon="download" aria-label="JSON of all the data" onClick={() => saveJson(fileNameOf(run), run.data)}>
        JSON
      </Button>
    </div>
  );
  return (
    <Panel title="Collected" aside={downloads}>
      {singles.length > 0 && <ValueList values={singles} />}
      {lists.map(({ name, rows }) => (
        <div key={name} class="stack">
          <div class="spread">
            <h3>
              {labelOf(name)} <span class="hint">{counted(rows.length, 'row')}</span>
            </h3>
            {!onlyList && <CsvButton run={run} list={name} />}
          </div>
          <DataTable name={name} rows={rows} />
        </div>
      ))}
    </Panel>
  );
}
