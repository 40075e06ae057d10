import type { JSX } from 'preact';
import { Row, Rows } from '../components/rows.js';
import { Badge } from '../components/states.js';
import { StatusBadge } from '../results/run-rows.js';
import type { RunRecord } from '../tools/types.js';
import { counted } from '../tools/words.js';

/** What became of a run's rows and of the tools that it used. Each leads to the part that did it. */

type RowReport = NonNullable<RunRecord['rows']>[number];

function Standing({ status, written }: Pick<RowReport, 'status' | 'written'>): JSX.Element {
  if (written === 'maybe' && status !== 'running') return <Badge tone="warning">In doubt</Badge>;
  return status === 'not_sent' ? <Badge tone="neutral">Not sent</Badge> : <StatusBadge status={status} />;
}

export function Parts({ run }: { run: RunRecord }): JSX.Element {
  const { rows = [], parts, writes = [], finished_at } = run;
  const others = parts.filter(({ run_id }) => !rows.some((row) => row.run_id === run_id));
  const done = writes.filter(({ row, written }) => row !== undefined && written === 'yes').length;
  return (
    <>
      {!finished_at && done > 0 && <p class="hint">Written so far: {counted(done, 'row')}.</p>}
      {rows.length > 0 && <h2>{run.dry_run ? 'The rows that it would write' : 'Its rows'}</h2>}
      <Rows>
        {rows.map((row) => (
          <Row
            key={row.row}
            path={row.run_id && `/runs/${row.run_id}`}
            icon="table"
            title={`${row.row}. ${row.label}`}
            detail={row.message}
            aside={<Standing {...row} />}
          />
        ))}
      </Rows>
      {others.length > 0 && <h2>Its parts</h2>}
      <Rows>
        {others.map((part) => (
          <Row
            key={part.run_id}
            path={`/runs/${part.run_id}`}
            icon={part.row ? 'table' : 'tool'}
            title={part.row ? `Row ${part.row}` : part.wbt}
            detail={part.message}
            aside={<Standing {...part} />}
          />
        ))}
      </Rows>
    </>
  );
}
