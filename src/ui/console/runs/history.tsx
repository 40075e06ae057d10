import type { JSX } from 'preact';
import { Time } from '../components/time.js';
import { messageOf, STATUSES } from '../results/words.js';
import { entryNamed, type RunRecord } from '../tools/types.js';
import { actorInWords, labelOf, valueInWords } from '../tools/words.js';

const DECISIONS = { approve: 'approved it', always: 'allowed this tool always', reject: 'said no' };

export type Entry = RunRecord['history'][number];

function editsInWords({ from = {}, to = {} }: Entry): string {
  const shown = (value: unknown): string => (value === undefined ? 'nothing' : `“${valueInWords(value)}”`);
  return [...new Set([...Object.keys(from), ...Object.keys(to)])]
    .map((name) => ({ name, was: shown(entryNamed(from, name)), now: shown(entryNamed(to, name)) }))
    .filter(({ was, now }) => was !== now)
    .map(({ name, was, now }) => `${labelOf(name)}: from ${was} to ${now}`)
    .join('\n');
}

export function entryInWords(entry: Entry): [what: string, detail?: string] {
  const who = actorInWords(entry.actor);
  switch (entry.kind) {
    case 'opened':
      return [`${who} opened the problem`];
    case 'note':
      return [`${who} added a note`, entry.text];
    case 'proposal':
      if (entry.test_submission) return [`${who} sent a test while teaching ${entry.wbt}`];
      return [`${who} asked for a ${entry.dry_run ? 'preview' : 'run'}${entry.wbt ? ` of ${entry.wbt}` : ''}`];
    case 'edit':
      return [`${who} changed the values`, editsInWords(entry)];
    case 'decision':
      return [`${who} ${DECISIONS[entry.decision ?? 'reject']}`, entry.note];
    case 'resolved':
      return [`${who} marked the problem as resolved`, entry.solution_summary];
    default:
      return [STATUSES[entry.status ?? 'failed'].headline, messageOf(entry)];
  }
}

export function HistoryItem({ entry }: { entry: Entry }): JSX.Element {
  const [what, detail] = entryInWords(entry);
  return (
    <li>
      <div class="spread">
        <span>{what}</span>
        <span class="hint">
          <Time at={entry.at} />
        </span>
      </div>
      {detail && <p class="hint message">{detail}</p>}
    </li>
  );
}

/** Who did what about a run, oldest first. */
export function History({ entries }: { entries: Entry[] }): JSX.Element {
  return (
    <ol class="history">
      {entries.map((entry, index) => (
        <HistoryItem key={index} entry={entry} />
      ))}
    </ol>
  );
}
