import type { JSX } from 'preact';
import { Time } from '../components/time.js';
import { StatusBadge } from '../results/run-rows.js';
import { messageOf } from '../results/words.js';
import type { RunStatus } from '../server/types.js';
import { byActor, valueInWords } from '../tools/words.js';
import { type Entry, entryInWords, HistoryItem } from './history.js';

interface Props {
  events: Entry[];
  runs: { run_id: string; wbt: string; status: RunStatus }[];
}

const VALUE_CHARACTERS = 300;

function RunItem({ run, events }: { run: Props['runs'][number]; events: Entry[] }): JSX.Element {
  const asked = events.find(({ kind }) => kind === 'proposal');
  const ending = events.findLast(({ kind }) => kind === 'result');
  const answers = events.filter(({ kind }) => kind === 'edit' || kind === 'decision').map(entryInWords);
  const values = valueInWords(asked?.parameters);
  return (
    <li>
      <div class="spread">
        <span>
          <a href={`#/runs/${run.run_id}`}>{asked?.dry_run ? `A preview of ${run.wbt}` : run.wbt}</a>{' '}
          <StatusBadge status={run.status} />
        </span>
        {asked && (
          <span class="hint">
            <Time at={asked.at} /> {byActor(asked.actor)}
          </span>
        )}
      </div>
      {values && (
        <p class="hint message">
          {values.length > VALUE_CHARACTERS ? `${values.slice(0, VALUE_CHARACTERS)}…` : values}
        </p>
      )}
      {answers.map((words, index) => (
        <p key={index} class="hint message">
          {words.filter(Boolean).join(': ')}
        </p>
      ))}
      {ending && <p class="message">{messageOf(ending)}</p>}
    </li>
  );
}

/** What was done about a need, oldest first: each run once, with how it ended, and what people said between them. */
export function ProblemStory({ events, runs }: Props): JSX.Element {
  const ofRun = new Map<string | undefined, Entry[]>();
  for (const entry of events.filter(({ kind }) => kind !== 'step'))
    ofRun.set(entry.run_id, [...(ofRun.get(entry.run_id) ?? []), entry]);
  const runsById = new Map(runs.map((run) => [run.run_id, run]));
  return (
    <ol class="history">
      {events.map((entry, index) => {
        const own = ofRun.get(entry.run_id) ?? [];
        const run = runsById.get(entry.run_id ?? '');
        if (run) return entry === own[0] && <RunItem key={index} run={run} events={own} />;
        // WBT's own "resolved" only repeats the run before it.
        const isEcho = entry.kind === 'resolved' && entry.actor === 'wbt';
        return !isEcho && <HistoryItem key={index} entry={entry} />;
      })}
    </ol>
  );
}
