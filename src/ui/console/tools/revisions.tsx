import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { Panel } from '../components/panel.js';
import { Badge, Notice, Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { replacePath } from '../location.js';
import { ask } from '../server/client.js';
import type { BodyOf } from '../server/types.js';
import { useQuery } from '../server/use-query.js';
import { ExportButton, WAITING_RUNS_LAPSE } from './manage.js';
import { Differences, Steps } from './outline.js';
import type { Tool } from './types.js';
import { byActor } from './words.js';

const SHOWN_AT_FIRST = 5;

/** With nothing to compare it with, its steps. */
function Comparison(props: { wbt: string; revision: number; against?: number }): JSX.Element {
  const query = useQuery('outline', props, []);
  if (!query.reply) return <Pending query={query} />;
  const outline = query.reply.body;
  return (
    <>
      {outline.warnings?.map((warning) => (
        <Notice key={warning} tone="warning" title={warning} />
      ))}
      {outline.differences ? <Differences differences={outline.differences} /> : <Steps outline={outline} />}
    </>
  );
}

function Revision({ tool, entry }: { tool: Tool; entry: BodyOf<'revisions'>['revisions'][number] }): JSX.Element {
  const { revision, author, created_at } = entry;
  const isCurrent = revision >= tool.revision;
  async function goBack(): Promise<void> {
    const { name } = (await ask('revert', { wbt: tool.id, revision })).body;
    replacePath(`/tools/${name}?tab=revisions`);
  }
  const lead = (
    <>
      Published <Time at={created_at} /> {byActor(author)}
    </>
  );
  return (
    <Panel title={`Revision ${revision}`} lead={lead} aside={isCurrent && <Badge tone="good">In use</Badge>}>
      <Comparison wbt={tool.id} revision={revision} against={revision > 1 ? revision - 1 : undefined} />
      {!isCurrent && (
        <div class="actions">
          <ConfirmButton
            label="Go back to this"
            icon="undo"
            tone="plain"
            question={`Go back to revision ${revision}?`}
            verb="Go back"
            onConfirm={goBack}
          >
            <div class="stack">
              <p>
                It is published again as revision {tool.revision + 1}, so nothing is lost. {WAITING_RUNS_LAPSE}
              </p>
              <Comparison wbt={tool.id} revision={revision} against={tool.revision} />
            </div>
          </ConfirmButton>
          <ExportButton tool={tool} revision={revision} />
        </div>
      )}
    </Panel>
  );
}

export function Revisions({ tool }: { tool: Tool }): JSX.Element {
  const query = useQuery('revisions', { wbt: tool.id }, ['catalog']);
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  if (!query.reply) return <Pending query={query} />;
  const { revisions } = query.reply.body;
  return (
    <>
      {revisions.slice(0, shown).map((entry) => (
        <Revision key={entry.revision} tool={tool} entry={entry} />
      ))}
      {revisions.length > shown && <Button onClick={() => setShown(shown + 10)}>Show earlier revisions</Button>}
    </>
  );
}
