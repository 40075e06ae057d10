import type { JSX } from 'preact';
import { wishOf } from '../answers/decision.js';
import { KINDS, titleOf } from '../answers/kinds.js';
import { AskBox } from '../ask/ask-box.js';
import { Page } from '../components/page.js';
import { Row, Rows } from '../components/rows.js';
import { Empty, Pending } from '../components/states.js';
import { RunRows } from '../results/run-rows.js';
import { ScheduleRows } from '../schedules/schedule-list.js';
import type { RequestView } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { actorInWords, valueInWords } from '../tools/words.js';

function detailOf(request: RequestView): string {
  if (request.kind !== 'approval') return wishOf(request) ?? request.message;
  return `${actorInWords(request.client)} asks. ${valueInWords(request.parameters).slice(0, 400)}`;
}

export function RequestRows({ requests }: { requests: RequestView[] }): JSX.Element {
  return (
    <Rows>
      {requests.map((request) => (
        <Row
          key={request.id}
          path={`/requests/${request.id}`}
          icon={KINDS[request.kind].icon}
          title={titleOf(request)}
          detail={detailOf(request)}
        />
      ))}
    </Rows>
  );
}

export function Inbox(): JSX.Element {
  const query = useQuery('inbox', {}, ['requests', 'runs', 'catalog']);
  const { total, requests, in_doubt: doubtful, schedules } = query.reply?.body ?? {};
  return (
    <Page title="Inbox" lead="Everything that waits for you, oldest first.">
      {!requests && <Pending query={query} />}
      {total === 0 && (
        <Empty icon="check" title="Nothing waits for you">
          When a run needs an approval, a code or a hand with a page, or a schedule fails, it appears here.
        </Empty>
      )}
      {requests?.[0] && <RequestRows requests={requests} />}
      {doubtful?.runs[0] && (
        <>
          <div class="spread">
            <h2>Runs that may or may not have saved</h2>
            {doubtful.total > doubtful.runs.length && (
              <a href="#/runs?only=in_doubt">All {!doubtful.total_is_partial && doubtful.total}</a>
            )}
          </div>
          <RunRows runs={doubtful.runs} />
        </>
      )}
      {schedules?.[0] && (
        <>
          <h2>Schedules that need you</h2>
          <ScheduleRows schedules={schedules} />
        </>
      )}
      <AskBox />
    </Page>
  );
}
