import type { JSX } from 'preact';
import { Button, LinkButton } from '../components/button.js';
import { Page } from '../components/page.js';
import { Empty, Pending } from '../components/states.js';
import { Tabs } from '../components/tabs.js';
import { useParameter } from '../location.js';
import { RunRows } from '../results/run-rows.js';
import type { ArgumentsOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { PAGE_SIZE, Pager, SearchBox, useLastBody, usePlace } from '../tools/listing.js';

const GROUPS: [group: ArgumentsOf<'runs'>['only'], name: string][] = [
  [undefined, 'All'],
  ['unfinished', 'Under way'],
  ['in_doubt', 'In doubt'],
  ['went_wrong', 'Went wrong'],
  ['succeeded', 'Done'],
  ['previews', 'Previews'],
  ['stopped', 'Stopped'],
];

export function RunsOrProblems({ current }: { current: string }): JSX.Element {
  const tabs = [
    ['Runs', '/runs'],
    ['Problems', '/problems'],
  ] as const;
  return <Tabs label="Runs and problems" tabs={tabs} current={current} />;
}

interface ChipsProps {
  label: string;
  choices: readonly (readonly [value: string | undefined, name: string])[];
  value: string | undefined;
  onChange(value: string): void;
}

export function Chips({ label, choices, value, onChange }: ChipsProps): JSX.Element {
  return (
    <fieldset class="filter-chips" aria-label={label}>
      {choices.map(([choice, name]) => (
        <Button key={name} aria-pressed={choice === value} onClick={() => onChange(choice ?? '')}>
          {name}
        </Button>
      ))}
    </fieldset>
  );
}

export function RunList(): JSX.Element {
  const place = usePlace();
  const [q, setQ] = place.filter(useParameter('q'));
  const [tool, setTool] = place.filter(useParameter('tool'));
  const [group, setGroup] = place.filter(useParameter('only'));
  const only = GROUPS.find(([known]) => known === group)?.[0];
  const search = { q, only, wbt: tool || undefined, limit: PAGE_SIZE, offset: place.offset };
  const query = useQuery('runs', search, ['runs', 'requests']);
  const found = useLastBody(query);
  const hasNone = query.reply?.body.total === 0 && !(q || tool || only);
  return (
    <Page title="Runs" lead="What WBT has done, the latest first.">
      <RunsOrProblems current="/runs" />
      {!hasNone && <SearchBox label="Search by tool, client or value" value={q} onChange={setQ} />}
      {!hasNone && <Chips label="Which runs" choices={GROUPS} value={only} onChange={setGroup} />}
      {tool && (
        <div class="actions">
          <span>Only the runs of {tool}.</span>
          <Button onClick={() => setTool('')}>Show all tools</Button>
        </div>
      )}
      {!found && <Pending query={query} />}
      {hasNone && (
        <Empty
          icon="history"
          title="Nothing has run yet"
          actions={<LinkButton path="/tools">See the tools</LinkButton>}
        >
          Each run of a tool, by you or by an assistant, is recorded here.
        </Empty>
      )}
      {query.reply?.body.total === 0 && !hasNone && (
        <Empty icon="search" title="No run matches">
          Try other words, or another filter.
        </Empty>
      )}
      {found?.runs[0] && <RunRows runs={found.runs} />}
      {found && <Pager {...place} total={found.total} isPartial={found.total_is_partial} />}
    </Page>
  );
}
