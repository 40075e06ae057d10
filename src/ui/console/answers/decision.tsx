import type { JSX } from 'preact';
import { Facts } from '../components/facts.js';
import { ErrorNotice, Loading } from '../components/states.js';
import type { RequestView } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { Review } from '../tools/review.js';
import { actorInWords } from '../tools/words.js';
import { Verdicts } from './verdicts.js';

export interface AnswerProps {
  request: RequestView;
  /** A JPEG in base64. */
  screenshot?: string;
}

/** What an agent wants done to a WBT, in one sentence. */
export function wishOf({ kind, client, wbt, change }: RequestView): string | undefined {
  const wants = `${actorInWords(client)} wants to`;
  if (kind === 'publish') return `${wants} publish ${wbt}, so that it can be run.`;
  if (change?.action === 'publish') return `${wants} save what it did as the tool ${wbt}.`;
  if (change?.action === 'remove') return `${wants} remove ${wbt}. Its runs would stay on record.`;
  return change?.action === 'revert' ? `${wants} go back to revision ${change.revision} of ${wbt}.` : undefined;
}

export function DecisionAnswer({ request }: AnswerProps): JSX.Element {
  const { message, client, account, origins = [] } = request;
  return (
    <div class="card stack">
      <p class="message">{message}</p>
      <Facts
        facts={[
          ['Who asks', actorInWords(client)],
          ['Account', account],
          [origins.length > 1 ? 'Sites' : 'Site', origins.join('\n') || undefined],
        ]}
      />
      <Verdicts request={request} approval="Approve" takesNote />
    </div>
  );
}

export function ChromeAnswer({ request }: AnswerProps): JSX.Element {
  return (
    <div class="card stack">
      <p class="message">{request.message}</p>
      <Verdicts request={request} />
    </div>
  );
}

function ToolChange({ request }: AnswerProps): JSX.Element {
  const { reply, error } = useQuery('outline', { request_id: request.id }, []);
  if (!reply) {
    return error ? (
      <>
        <ErrorNotice error={error} />
        <DecisionAnswer request={request} />
      </>
    ) : (
      <Loading />
    );
  }
  return (
    <>
      <p>{wishOf(request)}</p>
      <Review outline={reply.body} />
      <div class="card stack">
        <Verdicts request={request} approval="Approve" takesNote />
      </div>
    </>
  );
}

export function ChangeAnswer({ request }: AnswerProps): JSX.Element {
  return wishOf(request) ? <ToolChange request={request} /> : <DecisionAnswer request={request} />;
}
