import type { JSX } from 'preact';
import type { RunStatus } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { Badge, Pending, type Tone } from '../ui/states.js';

const TONES: Partial<Record<RunStatus, Tone>> = {
  queued: 'neutral',
  running: 'neutral',
  cancelled: 'neutral',
  denied: 'neutral',
  waiting: 'warning',
  unknown: 'warning',
  succeeded: 'good',
  previewed: 'good',
};

export function RunProgress({ id, isWatched }: { id: string; isWatched?: boolean }): JSX.Element {
  const query = useQuery('run_record', { run_id: id }, ['runs', 'requests']);
  if (!query.reply) return <Pending query={query} />;
  const { wbt, status, message, request } = query.reply.body;
  return (
    <section class="card stack" aria-label="The run" aria-live="polite">
      <div class="spread">
        <h2>{wbt}</h2>
        <Badge tone={TONES[status] ?? 'bad'}>{status.replace('_', ' ')}</Badge>
      </div>
      <p class="message">{message}</p>
      {isWatched && request && <a href={`#/requests/${request.id}`}>See what it needs</a>}
      {!isWatched && status === 'running' && <a href={`#/watch/${id}`}>Watch it</a>}
    </section>
  );
}
