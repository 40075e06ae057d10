import type { JSX } from 'preact';
import { Badge, type Tone } from '../components/states.js';
import type { BodyOf } from '../server/types.js';

export type ProblemSummary = BodyOf<'problems'>['problems'][number];

export const PROBLEM_STATES: Record<ProblemSummary['state'], { name: string; tone: Tone; meaning: string }> = {
  new: { name: 'Not begun', tone: 'neutral', meaning: 'Nothing has been done about it yet.' },
  under_way: { name: 'Under way', tone: 'neutral', meaning: 'WBT is at work on it.' },
  waiting: { name: 'Waits for you', tone: 'warning', meaning: 'A run waits for your answer in the inbox.' },
  in_doubt: { name: 'In doubt', tone: 'warning', meaning: 'A run may or may not have saved something.' },
  went_wrong: { name: 'Went wrong', tone: 'bad', meaning: 'A run did not succeed, and none has made up for it.' },
  stopped: { name: 'Stopped', tone: 'neutral', meaning: 'A run was denied or cancelled.' },
  collected: { name: 'Only read so far', tone: 'neutral', meaning: 'Data was read, and nothing was sent to a site.' },
  unfinished: {
    name: 'Unfinished',
    tone: 'warning',
    meaning: 'Its runs went well, but the work did not get to its end.',
  },
  resolved: { name: 'Resolved', tone: 'good', meaning: 'It is resolved.' },
};

export function ProblemBadge({ state }: Pick<ProblemSummary, 'state'>): JSX.Element {
  return <Badge tone={PROBLEM_STATES[state].tone}>{PROBLEM_STATES[state].name}</Badge>;
}
