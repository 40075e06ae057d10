import type { JSX } from 'preact';
import { Badges, Row, Rows } from '../components/rows.js';
import { Badge } from '../components/states.js';
import type { RunStatus } from '../server/types.js';
import type { RunSummary } from '../tools/types.js';
import { byActor, labelOf, valueInWords } from '../tools/words.js';
import { isInDoubt, messageOf, STATUSES } from './words.js';

export function StatusBadge({ status }: { status: RunStatus }): JSX.Element {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].name}</Badge>;
}

function detailOf(run: RunSummary): string {
  const values = Object.values(run.parameters).filter((value) => typeof value === 'string' && value !== '');
  const kind = run.dry_run ? 'Preview' : 'Run';
  const told = run.found
    ? `${labelOf(run.found.name)}: ${run.found.value}`
    : valueInWords(values.slice(0, 2)).slice(0, 60);
  const parts = [`${kind} ${byActor(run.client)}`, told, messageOf(run)];
  return parts.filter(Boolean).join(' · ');
}

export function RunRows({ runs }: { runs: RunSummary[] }): JSX.Element {
  return (
    <Rows>
      {runs.map((run) => (
        <Row
          key={run.run_id}
          path={`/runs/${run.run_id}`}
          icon={run.dry_run ? 'eye' : 'play'}
          title={run.wbt}
          detail={detailOf(run)}
          aside={
            <Badges at={run.created_at}>
              {isInDoubt(run) && run.status !== 'unknown' && <Badge tone="warning">In doubt</Badge>}
              <StatusBadge status={run.status} />
            </Badges>
          }
        />
      ))}
    </Rows>
  );
}
