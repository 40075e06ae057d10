import type { JSX } from 'preact';
import { Badges, Row, Rows } from '../components/rows.js';
import { Badge, type Tone } from '../components/states.js';
import type { Batch } from '../tools/batch/types.js';
import { counted } from '../tools/words.js';

const COUNTS: [kind: keyof Batch['counts'], words: string, tone: Tone][] = [
  ['succeeded', 'succeeded', 'good'],
  ['previewed', 'previewed', 'good'],
  ['repeated', 'written earlier', 'neutral'],
  ['in_doubt', 'in doubt', 'warning'],
  ['failed', 'failed', 'bad'],
];

export function stateOf({ status, request, reason, counts }: Batch): { name: string; tone: Tone } {
  if (status === 'running' && reason) return { name: 'Stopping', tone: 'neutral' };
  if (request) return { name: 'Waiting for you', tone: 'warning' };
  if (status === 'running') return { name: 'Running', tone: 'neutral' };
  if (counts.remaining > 0) return { name: 'Stopped', tone: 'warning' };
  return counts.failed + counts.in_doubt > 0
    ? { name: 'Partly done', tone: 'warning' }
    : { name: 'Done', tone: 'good' };
}

export function CountBadges({ batch: { counts, status } }: { batch: Batch }): JSX.Element {
  const kinds: typeof COUNTS = [...COUNTS, ['remaining', status === 'running' ? 'to go' : 'not sent', 'neutral']];
  return (
    <div class="actions">
      {kinds
        .filter(([kind]) => counts[kind] > 0)
        .map(([kind, words, tone]) => (
          <Badge key={kind} tone={tone}>
            {counts[kind].toLocaleString('en')} {words}
          </Badge>
        ))}
    </div>
  );
}

export function BatchRows({ batches }: { batches: Batch[] }): JSX.Element {
  return (
    <Rows>
      {batches.map((batch) => (
        <Row
          key={batch.batch_id}
          path={`/batches/${batch.batch_id}`}
          icon={batch.dry_run ? 'eye' : 'table'}
          title={batch.file}
          detail={`${batch.dry_run ? 'Preview of ' : ''}${counted(batch.total, 'row')}`}
          aside={
            <Badges at={batch.created_at}>
              <Badge tone={stateOf(batch).tone}>{stateOf(batch).name}</Badge>
            </Badges>
          }
        />
      ))}
    </Rows>
  );
}
