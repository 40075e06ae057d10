import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { KINDS, titleOf } from '../answers/kinds.js';
import { Loading, Pending } from '../components/states.js';
import { useQuery } from '../server/use-query.js';
import type { Waiting } from './use-creator.js';

/** The request that a call waits on, answered where the teaching is. */
export function PendingRequest({ requestId, onClosed }: Waiting): JSX.Element {
  const query = useQuery('request_record', { request_id: requestId }, ['requests']);
  const isClosed = query.reply !== undefined && query.reply.body.status !== 'pending';
  useEffect(() => {
    if (isClosed) onClosed();
  }, [isClosed, onClosed]);
  if (!query.reply) return <Pending query={query} />;
  if (isClosed) return <Loading />;
  const { request } = query.reply.body;
  const { Answer } = KINDS[request.kind];
  return (
    <section class={request.kind === 'takeover' ? 'stack' : 'stack teach-asked'} aria-label="What teaching waits for">
      <h2>{titleOf(request)}</h2>
      <Answer request={request} screenshot={query.reply.image} />
    </section>
  );
}
