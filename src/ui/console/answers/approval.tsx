import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { Facts } from '../components/facts.js';
import { Panel } from '../components/panel.js';
import { ErrorNotice, Pending } from '../components/states.js';
import { Time } from '../components/time.js';
import { RunCard } from '../results/run-card.js';
import { useRun } from '../results/use-run.js';
import { ask } from '../server/client.js';
import type { RequestView } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { InputsForm, ifWhole, NO_ERRORS } from '../tools/form/inputs-form.js';
import { useKept } from '../tools/form/use-kept.js';
import { Steps } from '../tools/outline.js';
import { type Entries, entryNamed, type Input, type Outline, type RunRecord } from '../tools/types.js';
import { actorInWords, counted, labelOf, valueInWords } from '../tools/words.js';
import { BegunApproval } from './begun-approval.js';
import type { AnswerProps } from './decision.js';
import { Verdicts } from './verdicts.js';

const ROWS_RECALLED = 3;

interface Editing {
  /** Only what the owner has changed: the rest goes out exactly as it was asked for. */
  edits: Entries;
  preview?: { runId: string; edits: string };
}

function Changed({ input, asked, onUndo }: { input: Input; asked: unknown; onUndo(): void }): JSX.Element {
  const isLong = input.type === 'rows' && Array.isArray(asked) && asked.length > ROWS_RECALLED;
  const was = isLong ? counted(asked.length, 'row') : valueInWords(asked);
  return (
    <p class="changed">
      <span class="message">Changed by you. It was: {was || 'empty'}</span>
      <Button tone="quiet" icon="undo" aria-label={`Undo the change to ${labelOf(input.name)}`} onClick={onUndo}>
        Undo
      </Button>
    </p>
  );
}

function ApprovalForm({ request, outline }: { request: RequestView; outline: Outline }): JSX.Element {
  const { id: request_id, parameters: asked = {} } = request;
  const [{ edits, preview }, change] = useKept<Editing>(`approval.${request_id}`, () => ({ edits: {} }));
  const [refusals, setRefusals] = useState(NO_ERRORS);
  const [earlierPreview] = useState(preview);
  const previewing = useAction();
  const query = useRun(preview?.runId);
  const isPreviewing = previewing.isBusy || (preview !== undefined && !query.error && !query.reply?.body.finished_at);

  function edit(name: string, value: unknown): void {
    const isAsAsked = JSON.stringify(value ?? null) === JSON.stringify(entryNamed(asked, name) ?? null);
    change((last) => {
      const others = Object.entries(last.edits).filter(([other]) => other !== name);
      return { edits: Object.fromEntries(isAsAsked ? others : [...others, [name, value]]) };
    });
  }
  async function showPreview(): Promise<void> {
    const { run_id, errors } = (await ask('approval_trial', { request_id, parameters: edits, preview: true })).body;
    setRefusals(errors);
    if (run_id) change(() => ({ preview: { runId: run_id, edits: JSON.stringify(edits) } }));
  }
  async function approve(): Promise<void> {
    const { errors } = (await ask('approval_trial', { request_id, parameters: edits })).body;
    setRefusals(errors);
    if (errors.length === 0) await ask('wbt_answer', { request_id, decision: 'approve', parameters: edits });
  }
  const remarkOn = (input: Input): JSX.Element | false => {
    const value = entryNamed(asked, input.name);
    return (
      Object.hasOwn(edits, input.name) && <Changed input={input} asked={value} onUndo={() => edit(input.name, value)} />
    );
  };

  const hasInputs = outline.inputs.length > 0;
  return (
    <>
      <Panel title={hasInputs ? 'The values' : 'It takes no values'} lead={hasInputs && 'You can change them first.'}>
        <InputsForm
          inputs={outline.inputs}
          values={{ ...asked, ...edits }}
          errors={refusals.length > 0 ? refusals : (query.reply?.body.errors ?? NO_ERRORS)}
          onChange={edit}
          remarkOn={remarkOn}
        >
          <ErrorNotice error={previewing.error} />
          <Verdicts request={request} approval="Approve" onApprove={approve} takesNote>
            {outline.wbt_type === 'submitting_form' && (
              <Button icon="eye" disabled={isPreviewing} onClick={ifWhole(() => previewing.perform(showPreview))}>
                Preview
              </Button>
            )}
          </Verdicts>
        </InputsForm>
      </Panel>
      {preview && (
        <RunCard
          key={preview.runId}
          query={query}
          isOutdated={preview.edits !== JSON.stringify(edits)}
          isNew={preview.runId !== earlierPreview?.runId}
        />
      )}
    </>
  );
}

function effectOf({ dry_run, wbt_type }: RunRecord): string {
  if (wbt_type === 'getting_data') return 'It reads from the site, and the assistant gets what it finds.';
  return dry_run ? 'Only a preview: the form is filled in, but not sent.' : 'It sends a form, which changes the site.';
}

export function ApprovalAnswer({ request }: AnswerProps): JSX.Element {
  const outlined = useQuery('outline', { request_id: request.id }, []);
  const recorded = useQuery('run_record', { run_id: request.run_id ?? '' }, []);
  if (!outlined.reply) return <Pending query={outlined} />;
  if (!recorded.reply) return <Pending query={recorded} />;
  const outline = outlined.reply.body;
  const { name, description, origins, account } = outline;
  return (
    <>
      <div class="card stack">
        <p class="message">
          <a href={`#/tools/${name}`}>{name}</a>: {description}
        </p>
        <Facts
          facts={[
            ['Who asks', actorInWords(request.client)],
            ['Where', `${origins.join('\n')}${account ? `, signed in as “${account}”` : ''}`],
            ['What it does', effectOf(recorded.reply.body)],
          ]}
        />
        <details class="more">
          <summary>Its steps</summary>
          <div class="stack">
            <Steps outline={outline} />
          </div>
        </details>
      </div>
      {request.has_begun ? <BegunApproval request={request} /> : <ApprovalForm request={request} outline={outline} />}
      <p class="hint">
        Asked <Time at={recorded.reply.body.created_at} />. Without an answer it lapses <Time at={request.expires_at} />
        .
      </p>
    </>
  );
}
