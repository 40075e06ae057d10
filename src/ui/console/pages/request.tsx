import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { KINDS, titleOf } from '../answers/kinds.js';
import { Page } from '../components/page.js';
import { Notice, Pending } from '../components/states.js';
import { replacePath } from '../location.js';
import type { BodyOf, RequestView } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { RequestRows } from './inbox.js';
import { RunProgress } from './run-progress.js';

const INBOX = { name: 'Inbox', path: '/' };

/** A code counts as right only once the site has let it pass. After a wrong one, the next is asked for in the same place. */
function CodeFate({ request }: { request: RequestView }): JSX.Element {
  const requests = useQuery('wbt_requests', {}, ['requests']).reply?.body.requests ?? [];
  const next = requests.find(
    ({ id, kind, account }) => kind === 'code' && account === request.account && id !== request.id,
  );
  const { fate, message = 'The site has not yet shown whether it is right.' } = request.code_verdict ?? {};
  useEffect(() => {
    if (fate === 'refused' && next) replacePath(`/requests/${next.id}`);
  }, [fate, next?.id]);
  if (fate === 'taken') return <Notice tone="good" title={message} />;
  if (fate === 'refused') return <Notice tone="bad" title={message} />;
  return (
    <Notice tone="neutral" title={KINDS.code.done}>
      {message}
    </Notice>
  );
}

function Fate({ request, status, answered_by, note }: BodyOf<'request_record'>): JSX.Element {
  const byOther = answered_by && !['owner', 'wbt'].includes(answered_by) && `"${answered_by}" answered it. `;
  if (status === 'expired') return <Notice tone="neutral" title="This request has expired" />;
  if (status === 'withdrawn') return <Notice tone="neutral" title="This request is no longer needed" />;
  if (status === 'rejected') {
    return (
      <Notice tone="neutral" title={KINDS[request.kind].declined ?? 'Rejected'}>
        {byOther}
        {note}
      </Notice>
    );
  }
  const wasNoticed = answered_by === 'wbt' && ['takeover', 'code'].includes(request.kind);
  if (request.kind === 'code' && !wasNoticed) return <CodeFate request={request} />;
  return (
    <Notice tone="good" title={wasNoticed ? 'WBT saw that you have finished' : KINDS[request.kind].done}>
      {byOther}
      {request.draft_id &&
        (request.client === 'owner' ? (
          <a href={`#/teach/${request.draft_id}`}>Go on with the draft</a>
        ) : (
          'Tell your assistant to go on.'
        ))}
    </Notice>
  );
}

function StillWaiting(): JSX.Element | null {
  const requests = useQuery('wbt_requests', {}, ['requests']).reply?.body.requests ?? [];
  if (requests.length === 0) return null;
  return (
    <>
      <h2>Waiting for you</h2>
      <RequestRows requests={requests} />
    </>
  );
}

export function RequestPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('request_record', { request_id: id }, ['requests', 'runs']);
  // A run lets go of a request once that is closed, which is just when its fate is of interest.
  const runId = useRef<string | undefined>(undefined);
  runId.current ??= query.reply?.body.request.run_id ?? query.reply?.body.run_ids[0];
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
          {runId.current && <RunProgress id={runId.current} />}
          <details class="asked">
            <summary>What was asked</summary>
            <p class="message">{request.message}</p>
          </details>
          <StillWaiting />
        </>
      )}
    </Page>
  );
}
