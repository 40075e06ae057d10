import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Empty, Pending } from '../components/states.js';
import { replacePath } from '../location.js';
import { useQuery } from '../server/use-query.js';
import { NoteForm } from './note-form.js';
import { PROBLEM_STATES, ProblemBadge } from './problem-badge.js';
import { ProblemStory } from './problem-story.js';

const PROBLEM_LIST = { name: 'Problems', path: '/problems' };

export function ProblemPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('wbt_problem', { action: 'get', problem_id: id }, ['runs', 'requests']);
  const body = query.reply?.body;
  const problem = body && 'events' in body ? body : undefined;
  const singleRun = problem?.single_run_id;
  useEffect(() => {
    if (singleRun) replacePath(`/runs/${singleRun}`);
  }, [singleRun]);
  if (!problem || singleRun) {
    return (
      <Page title="Problem" parent={PROBLEM_LIST}>
        <Pending query={query} ifMissing={<Empty icon="history" title="There is no such problem" />} />
      </Page>
    );
  }
  const { text, state, solution_summary, events, runs } = problem;
  const { tone, meaning } = PROBLEM_STATES[state];
  return (
    <Page title="Problem" parent={PROBLEM_LIST}>
      <Panel title="What is needed" aside={<ProblemBadge state={state} />}>
        <p class="message">{text}</p>
        <p class={`evidence ${tone} message`}>{solution_summary ?? meaning}</p>
      </Panel>
      <Panel title="What was done">
        <ProblemStory events={events} runs={runs} />
      </Panel>
      <NoteForm id={id} isOpen={state !== 'resolved'} />
    </Page>
  );
}
