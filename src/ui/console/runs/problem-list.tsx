import type { JSX } from 'preact';
import { Page } from '../components/page.js';
import { Badges, Row, Rows } from '../components/rows.js';
import { Empty, Pending } from '../components/states.js';
import { useParameter } from '../location.js';
import { useQuery } from '../server/use-query.js';
import { PAGE_SIZE, Pager, SearchBox, useLastBody, usePlace } from '../tools/listing.js';
import { counted } from '../tools/words.js';
import { PROBLEM_STATES, ProblemBadge, type ProblemSummary } from './problem-badge.js';
import { Chips, RunsOrProblems } from './run-list.js';

const STATES = [
  [undefined, 'All'],
  ['open', 'Open'],
  ['resolved', 'Resolved'],
] as const;
const TITLE_CHARACTERS = 120;

function detailOf({ run_count, wbts, state, solution_summary }: ProblemSummary): string {
  const runs = run_count > 0 && `${counted(run_count, 'run')} of ${wbts.join(', ')}`;
  return [runs, solution_summary ?? PROBLEM_STATES[state].meaning].filter(Boolean).join(' · ');
}

export function ProblemList(): JSX.Element {
  const place = usePlace();
  const [q, setQ] = place.filter(useParameter('q'));
  const [wanted, setWanted] = place.filter(useParameter('only'));
  const status = STATES.find(([known]) => known === wanted)?.[0];
  const search = { q, status, stories: true, limit: PAGE_SIZE, offset: place.offset };
  const query = useQuery('problems', search, ['runs', 'requests']);
  const found = useLastBody(query);
  return (
    <Page title="Problems" lead="What you or an assistant needed, and what was done about it.">
      <RunsOrProblems current="/problems" />
      <SearchBox label="Search the problems" value={q} onChange={setQ} />
      <Chips label="Which problems" choices={STATES} value={status} onChange={setWanted} />
      {!found && <Pending query={query} />}
      {found?.total === 0 && (
        <Empty icon="search" title={q || status ? 'No problem matches' : 'There are no problems yet'}>
          A need shows here when you ask for it in words, or an assistant notes it. A run by itself is under Runs.
        </Empty>
      )}
      <Rows>
        {found?.problems.map((problem) => (
          <Row
            key={problem.problem_id}
            path={`/problems/${problem.problem_id}`}
            icon={problem.state === 'resolved' ? 'check' : 'history'}
            title={
              problem.text.length > TITLE_CHARACTERS ? `${problem.text.slice(0, TITLE_CHARACTERS)}…` : problem.text
            }
            detail={detailOf(problem)}
            aside={
              <Badges at={problem.created_at}>
                <ProblemBadge state={problem.state} />
              </Badges>
            }
          />
        ))}
      </Rows>
      {found && <Pager {...place} total={found.total} isPartial={found.total_is_partial} />}
    </Page>
  );
}
