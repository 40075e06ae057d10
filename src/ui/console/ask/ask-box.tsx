import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, LinkButton } from '../components/button.js';
import { TextField } from '../components/fields.js';
import { Form } from '../components/form.js';
import { Panel } from '../components/panel.js';
import { Actions, Badge, ErrorNotice, Loading, Notice, type Tone } from '../components/states.js';
import { goTo } from '../location.js';
import { STATUSES } from '../results/words.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import { useQuery } from '../server/use-query.js';
import { useShared } from '../shared-value.js';
import { valueInWords } from '../tools/words.js';
import { type AssistantTask, begin, cancel, currentTask, isUnderWay, type Report } from './assistant-task.js';

type Step = Report['steps'][number];

const BADGES: Record<Step['status'], { name: string; tone: Tone }> = {
  ...STATUSES,
  done: { name: 'Done', tone: 'neutral' },
  error: { name: 'Error', tone: 'bad' },
  refused: { name: 'Not called', tone: 'warning' },
};

function StepItem({ step: { tool, input, status, message, run_id, request } }: { step: Step }): JSX.Element {
  return (
    <li>
      <div class="spread">
        <strong>{run_id ? <a href={`#/runs/${run_id}`}>{tool}</a> : tool}</strong>
        <Badge tone={BADGES[status].tone}>{BADGES[status].name}</Badge>
      </div>
      <span class="hint">{valueInWords(input)}</span>
      {request ? (
        <div class="actions">
          <LinkButton path={`/requests/${request.id}`} tone="primary">
            Answer the request
          </LinkButton>
        </div>
      ) : (
        message && <span>{message}</span>
      )}
    </li>
  );
}

function Progress({ now }: { now: AssistantTask }): JSX.Element {
  const { status, message, answer, steps } = now.report;
  return (
    <>
      <p class="need">{now.text}</p>
      {steps[0] && (
        <ol class="spaced-list assistant-steps" aria-label="Steps">
          {steps.map((step, index) => (
            <StepItem key={index} step={step} />
          ))}
        </ol>
      )}
      <ErrorNotice error={now.error} />
      {status === 'running' && !now.error && <Loading label="Working" />}
      {!['running', 'waiting'].includes(status) && (
        <Notice tone={status === 'answered' ? 'neutral' : 'warning'} title={message}>
          {answer && <p class="need">The model says: {answer}</p>}
        </Notice>
      )}
    </>
  );
}

function Saving({ problem_id }: { problem_id: string }): JSX.Element {
  const [name, setName] = useState<string>();
  const { isBusy, error, perform } = useAction();
  async function save(): Promise<void> {
    const { request } = (
      await ask('ask_save', { problem_id, name: name?.trim().toLowerCase().replace(/\s+/g, '_') ?? '' })
    ).body;
    goTo(`/requests/${request.id}`);
  }
  if (name === undefined) {
    return (
      <div class="actions">
        <Button icon="tool" onClick={() => setName('')}>
          Save as a tool
        </Button>
      </div>
    );
  }
  return (
    <Form onSubmit={() => perform(save)}>
      <TextField label="The tool’s name" value={name} onChange={setName} required />
      <Actions error={error}>
        <Button type="submit" disabled={isBusy}>
          See what it would do
        </Button>
      </Actions>
    </Form>
  );
}

function Conversation(): JSX.Element {
  const now = useShared(currentTask);
  const [text, setText] = useState('');
  const action = useAction();
  const send = (): Promise<void> =>
    begin(text, now?.error ? undefined : now?.report.problem_id).then(() => setText(''));
  return (
    <Panel title="Ask">
      {now && <Progress now={now} />}
      {now?.report.can_save && <Saving problem_id={now.report.problem_id} />}
      {now && isUnderWay(now) ? (
        <div class="actions">
          <Button onClick={() => action.perform(() => cancel(now))}>Stop</Button>
        </div>
      ) : (
        <Form onSubmit={() => action.perform(send)}>
          <TextField label={now ? 'Your reply' : 'What do you need?'} value={text} onChange={setText} required />
          <div class="actions">
            <Button type="submit" tone="primary" disabled={action.isBusy}>
              {now ? 'Reply' : 'Ask'}
            </Button>
            {now && <Button onClick={() => currentTask.set(undefined)}>Start anew</Button>}
          </div>
        </Form>
      )}
      <ErrorNotice error={action.error} />
    </Panel>
  );
}

export function AskBox(): JSX.Element | null {
  const settings = useQuery('config_list', {}, ['settings']).reply?.body.settings;
  if (!settings) return null;
  if (settings.model_url && settings.model) return <Conversation />;
  return (
    <p class="hint">
      With a model of your own, you can ask for a chore here in plain words.{' '}
      <a href="#/settings/general">Name one in the settings</a>.
    </p>
  );
}
