import type { JSX } from 'preact';
import { KINDS, titleOf } from '../answers/kinds.js';
import type { BodyOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { Page } from '../ui/page.js';
import { Notice, Pending } from '../ui/states.js';
import { RunProgress } from './run-progress.js';

const INBOX = { name: 'Inbox', path: '/' };

function Fate({ request, status, answered_by, note }: BodyOf<'request_record'>): JSX.Element {
  const byOther = answered_by && !['owner', 'wbt'].includes(answered_by) && `"${answered_by}" answered it. `;
  if (status === 'expired') return <Notice tone="neutral" title="This request has expired" />;
  if (status === 'withdrawn') return <Notice tone="neutral" title="This request is no longer needed" />;
  if (status === 'rejected') {
    return (
      <Notice tone="neutral" title="Rejected">
        {byOther}
        {note}
      </Notice>
    );
  }
  const wasNoticed = answered_by === 'wbt' && ['takeover', 'code'].includes(request.kind);
  return (
    <Notice tone="good" title={wasNoticed ? 'WBT saw that you have finished' : KINDS[request.kind].done}>
      {byOther}
      {request.draft_id && 'Tell your assistant to go on.'}
    </Notice>
  );
}

export function RequestPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('request_record', { request_id: id }, ['requests', 'runs']);
  if (!query.reply) {
    return (
      <Page title="Request" parent={INBOX}>
        <Pending query={query} />
      </Page>
    );
  }
  const { body, image } = query.reply;
  const { request } = body;
  const { Answer } = KINDS[request.kind];
  const isWaiting = body.status === 'pending';
  return (
    <Page title={titleOf(request)} parent={INBOX} isWide={isWaiting && request.kind === 'takeover'}>
      {isWaiting ? (
        <Answer request={request} screenshot={image} />
      ) : (
        <>
          <Fate {...body} />
          {request.run_id && <RunProgress id={request.run_id} seenRequest={id} />}
          <details class="asked">
            <summary>What was asked</summary>
            <p class="message">{request.message}</p>
          </details>
        </>
      )}
    </Page>
  );
}
