import type { JSX } from 'preact';
import { Icon } from '../components/icon.js';
import { Panel } from '../components/panel.js';
import { Badge, type Tone } from '../components/states.js';
import { durationInWords } from '../results/words.js';
import { Sentence } from '../tools/sentence.js';
import type { RunRecord } from '../tools/types.js';

const WRITES: Record<RunRecord['written'], [words: string, tone: Tone]> = {
  yes: ['Saved', 'good'],
  maybe: ['May have saved', 'warning'],
  no: ['Not saved', 'neutral'],
};

function LoggedStep({
  run,
  step,
  longest,
}: {
  run: RunRecord;
  step: RunRecord['steps'][number];
  longest: number;
}): JSX.Element {
  const { step_id, did, ok, seen, ms } = step;
  // A loop has many writes, which are shown as its rows.
  const write = run.writes?.find((candidate) => candidate.step_id === step_id && candidate.row === undefined);
  const wasHeld = run.status === 'previewed' && run.step_id === step_id;
  return (
    <li class={ok ? 'good' : 'bad'}>
      <Icon name={ok ? 'check' : 'alert'} />
      <div>
        <span class="unseen">{ok ? 'Passed: ' : 'Did not pass: '}</span>
        <Sentence words={did} /> {write && <Badge tone={WRITES[write.written][1]}>{WRITES[write.written][0]}</Badge>}
        {wasHeld && <Badge tone="neutral">Held back</Badge>}
        {run.healed?.some((healed) => healed.step_id === step_id) && <Badge tone="warning">Healed</Badge>}
        <p class="hint message">{seen}</p>
      </div>
      <span class="timing hint">
        {durationInWords(ms)}
        <progress aria-hidden="true" max={longest} value={ms} />
      </span>
    </li>
  );
}

export function Timeline({ run }: { run: RunRecord }): JSX.Element | null {
  const { steps, steps_ahead, finished_at, status } = run;
  if (steps.length === 0 && finished_at) return null;
  const total = steps.reduce((sum, { ms }) => sum + ms, 0);
  const longest = Math.max(1, ...steps.map(({ ms }) => ms));
  return (
    <Panel title="Steps" aside={steps.length > 0 && <span class="hint">{durationInWords(total)} in all</span>}>
      <ol class="timeline">
        {steps.map((step, index) => (
          <LoggedStep key={index} run={run} step={step} longest={longest} />
        ))}
        {steps_ahead.map(({ step_id, words }, index) => (
          <li key={step_id} class="neutral ahead">
            <Icon name={status === 'running' && index === 0 ? 'play' : 'minus'} />
            <Sentence words={words} />
            <span class="timing hint">{finished_at && 'Not reached'}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Healed({ run: { healed = [] } }: { run: RunRecord }): JSX.Element | null {
  if (healed.length === 0) return null;
  return (
    <Panel title="What was healed" lead="The page has changed a little, and WBT recognised these all the same.">
      <ul class="remarks">
        {healed.map(({ was, now, confidence }, index) => (
          <li key={index}>
            “{was}” is now “{now}” <span class="hint">({Math.round(confidence * 100)}% sure)</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
