import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { Field } from '../components/fields.js';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Actions, Empty, Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { useKept } from '../tools/form/use-kept.js';
import { byActor } from '../tools/words.js';
import { History } from './history.js';
import { ProblemBadge } from './problem-list.js';

const PROBLEM_LIST = { name: 'Problems', path: '/problems' };

function NoteForm({ id, isOpen }: { id: string; isOpen: boolean }): JSX.Element {
  const [{ text }, change] = useKept(`note.${id}`, () => ({ text: '' }));
  const { isBusy, error, perform } = useAction();
  const isHeld = isBusy || text.trim() === '';
  async function send(action: 'note' | 'resolve'): Promise<void> {
    await ask('wbt_problem', { action, problem_id: id, text });
    change((last) => ({ text: last.text === text ? '' : last.text }));
  }
  return (
    <div class="card stack">
      <Field label="A note" hint="Your assistants can read it.">
        {(ties) => (
          <textarea
            {...ties}
            rows={3}
            maxLength={10_000}
            value={text}
            onInput={({ currentTarget: { value } }) => change(() => ({ text: value }))}
          />
        )}
      </Field>
      <Actions error={error}>
        <Button tone="primary" disabled={isHeld} onClick={() => perform(() => send('note'))}>
          Add the note
        </Button>
        {isOpen && (
          <Button disabled={isHeld} onClick={() => perform(() => send('resolve'))}>
            Resolve with this note
          </Button>
        )}
      </Actions>
    </div>
  );
}

export function ProblemPage({ id }: { id: string }): JSX.Element {
  const query = useQuery('wbt_problem', { action: 'get', problem_id: id }, ['runs', 'requests']);
  const problem = query.reply?.body;
  if (!problem || !('events' in problem)) {
    return (
      <Page title="Problem" parent={PROBLEM_LIST}>
        <Pending query={query} ifMissing={<Empty icon="history" title="There is no such problem" />} />
      </Page>
    );
  }
  const { text, status, solution_summary, opened_by, created_at, events } = problem;
  const lead = (
    <>
      Opened <Time at={created_at} /> {byActor(opened_by)}
    </>
  );
  return (
    <Page title="Problem" parent={PROBLEM_LIST} lead={lead}>
      <Panel title="What is needed" aside={<ProblemBadge status={status} />}>
        <p class="message">{text}</p>
        {status === 'resolved' && <p class="evidence good message">{solution_summary}</p>}
      </Panel>
      <Panel title="History">
        <History entries={events} linksRuns />
      </Panel>
      <NoteForm id={id} isOpen={status === 'open'} />
    </Page>
  );
}
