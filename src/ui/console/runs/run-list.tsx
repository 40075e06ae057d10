import type { JSX } from 'preact';
import { Button, LinkButton } from '../components/button.js';
import { TextField } from '../components/fields.js';
import { Page } from '../components/page.js';
import { Empty, Loading, Pending } from '../components/states.js';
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

/** A day is that of this browser, which need not be in the server's time zone. One that is half typed is none yet. */
function momentOf(day: string, timeOfDay: string): string | undefined {
  return /^[1-9]\d{3}-/.test(day) ? (new Date(`${day}T${timeOfDay}`).toJSON() ?? undefined) : undefined;
}

export function RunList(): JSX.Element {
  const place = usePlace();
  const [q, setQ] = place.filter(useParameter('q'));
  const [tool, setTool] = place.filter(useParameter('tool'));
  const [group, setGroup] = place.filter(useParameter('only'));
  const [from, setFrom] = place.filter(useParameter('from'));
  const [to, setTo] = place.filter(useParameter('to'));
  const days = { from: momentOf(from, '00:00'), to: momentOf(to, '23:59:59.999') };
  const only = GROUPS.find(([known]) => known === group)?.[0];
  const search = { q, only, ...days, wbt: tool || undefined, limit: PAGE_SIZE, offset: place.offset };
  const query = useQuery('runs', search, ['runs', 'requests']);
  const found = useLastBody(query);
  const isBackwards = query.error?.code === 'invalid_arguments';
  const hasNone = query.reply?.body.total === 0 && !(q || tool || only || from || to);
  return (
    <Page title="Runs" lead="What WBT has done, the latest first.">
      <RunsOrProblems current="/runs" />
      {!hasNone && <SearchBox label="Search by tool, client or value" value={q} onChange={setQ} />}
      {!hasNone && (
        <div class="days">
          <TextField type="date" label="From" value={from} onChange={setFrom} />
          <TextField
            type="date"
            label="To"
            value={to}
            onChange={setTo}
            error={isBackwards ? query.error?.problem : undefined}
          />
        </div>
      )}
      {!hasNone && <Chips label="Which runs" choices={GROUPS} value={only} onChange={setGroup} />}
      {tool && (
        <div class="actions">
          <span>Only the runs of {tool}.</span>
          <Button onClick={() => setTool('')}>Show all tools</Button>
        </div>
      )}
      {!found && !isBackwards && <Pending query={query} />}
      {found && q && !query.reply && <Loading label="Searching" />}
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
          Try other words, other days, or another filter.
        </Empty>
      )}
      {found?.runs[0] && <RunRows runs={found.runs} />}
      {found && <Pager {...place} total={found.total} isPartial={found.total_is_partial} />}
    </Page>
  );
}
