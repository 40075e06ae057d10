import type { JSX } from 'preact';
import { Page } from '../components/page.js';
import { Panel } from '../components/panel.js';
import { Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { useQuery } from '../server/use-query.js';
import { counted } from '../tools/words.js';
import { Discard } from './discard.js';
import { StartForm } from './start-form.js';

function Unfinished(): JSX.Element | null {
  const query = useQuery('wbt_creator', { action: 'status' }, ['catalog', 'live_pages']);
  // A start that failed leaves a draft with no step, which the next try takes up.
  const drafts = query.reply?.body.drafts?.filter(({ steps }) => steps > 0);
  if (!drafts) return query.error ? <Pending query={query} /> : null;
  if (drafts.length === 0) return null;
  return (
    <Panel title="Unfinished drafts">
      <ul class="teach-list">
        {drafts.map(({ draft_id, name, steps, used_at }) => (
          <li key={draft_id}>
            <div>
              <a href={`#/teach/${draft_id}`}>{name}</a>
              <p class="hint">
                {counted(steps, 'step')}, last opened <Time at={used_at} />
              </p>
            </div>
            <Discard id={draft_id} name={name} onDone={query.retry} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}

export function TeachPage(): JSX.Element {
  return (
    <Page
      title="Teach"
      lead="Show WBT a chore once, by doing it or by pointing at the page. From then on it is a tool."
    >
      <Unfinished />
      <StartForm />
    </Page>
  );
}
