import type { JSX } from 'preact';
import { Page } from '../components/page.js';
import { Badges, Row, Rows } from '../components/rows.js';
import { Badge, Empty, Pending } from '../components/states.js';
import { useParameter } from '../location.js';
import { useQuery } from '../server/use-query.js';
import { PAGE_SIZE, Pager, SearchBox, useLastBody, usePlace } from '../tools/listing.js';
import { byActor } from '../tools/words.js';
import { Chips, RunsOrProblems } from './run-list.js';

const STATES = [
  [undefined, 'All'],
  ['open', 'Open'],
  ['resolved', 'Resolved'],
] as const;
const TITLE_CHARACTERS = 120;

export function ProblemBadge({ status }: { status: 'open' | 'resolved' }): JSX.Element {
  return status === 'open' ? <Badge tone="warning">Open</Badge> : <Badge tone="good">Resolved</Badge>;
}

export function ProblemList(): JSX.Element {
  const place = usePlace();
  const [q, setQ] = place.filter(useParameter('q'));
  const [wanted, setWanted] = place.filter(useParameter('only'));
  const status = STATES.find(([known]) => known === wanted)?.[0];
  const query = useQuery('problems', { q, status, limit: PAGE_SIZE, offset: place.offset }, ['runs', 'requests']);
  const found = useLastBody(query);
  return (
    <Page title="Problems" lead="Each need that was brought to WBT, with the runs and notes that belong to it.">
      <RunsOrProblems current="/problems" />
      <SearchBox label="Search the problems" value={q} onChange={setQ} />
      <Chips label="Which problems" choices={STATES} value={status} onChange={setWanted} />
      {!found && <Pending query={query} />}
      {found?.total === 0 && (
        <Empty icon="search" title={q || status ? 'No problem matches' : 'There are no problems yet'}>
          Each run is filed under a problem, which is resolved when a run succeeds.
        </Empty>
      )}
      <Rows>
        {found?.problems.map(({ problem_id, text, opened_by, solution_summary, created_at, status: state }) => (
          <Row
            key={problem_id}
            path={`/problems/${problem_id}`}
            icon={state === 'open' ? 'alert' : 'check'}
            title={text.length > TITLE_CHARACTERS ? `${text.slice(0, TITLE_CHARACTERS)}…` : text}
            detail={(state === 'resolved' && solution_summary) || `Opened ${byActor(opened_by)}`}
            aside={
              <Badges at={created_at}>
                <ProblemBadge status={state} />
              </Badges>
            }
          />
        ))}
      </Rows>
      {found && <Pager {...place} total={found.total} isPartial={found.total_is_partial} />}
    </Page>
  );
}
