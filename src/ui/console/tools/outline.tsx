import type { JSX } from 'preact';
import { Facts } from '../components/facts.js';
import { Badge, type Tone } from '../components/states.js';
import { hintFor, isOptional } from './form/entries.js';
import { Sentence } from './sentence.js';
import type { Input, Outline, Outlined } from './types.js';
import { labelOf, MODES } from './words.js';

const TYPES: Record<Input['type'], string> = {
  text: 'Text',
  number: 'A number',
  boolean: 'Yes or no',
  date: 'A date',
  time: 'A time',
  choice: 'One choice',
  choices: 'Several choices',
  file: 'A file',
  rows: 'Rows, each with',
};

const CHANGES: Record<NonNullable<Outline['differences']>[number]['change'], [word: string, tone: Tone]> = {
  added: ['Added', 'good'],
  removed: ['Removed', 'bad'],
  adjusted: ['Adjusted', 'warning'],
};

function partInWords({ name, origins, account, wbt_automation_mode }: NonNullable<Outline['uses']>[number]): string {
  const facts = [origins.join(', '), account && `as you, with the account “${account}”`, wbt_automation_mode];
  return `${name} (${facts.filter(Boolean).join('; ')})`;
}

export function Terms({ outline }: { outline: Outlined }): JSX.Element {
  const { wbt_type, wbt_automation_mode, untested, account, origins, uses = [] } = outline;
  const isPartSupervised = uses.some((part) => part.wbt_automation_mode === 'supervised');
  const { name, meaning } = MODES[isPartSupervised ? 'supervised' : wbt_automation_mode];
  const withoutAccount = uses.some((part) => part.account) ? 'As you, in the tools that it uses' : 'No';
  const until = wbt_automation_mode === 'autonomous' ? ', so it stays supervised until a run succeeds' : '';
  const proviso = untested ? ` Not all of it has been tried${until}.` : '';
  return (
    <Facts
      facts={[
        ['What it does', wbt_type === 'getting_data' ? 'It only reads.' : 'It sends a form, which changes the site.'],
        ['Mode', `${name}. ${meaning}${proviso}`],
        [origins.length > 1 ? 'Sites' : 'Site', origins.join('\n')],
        ['Signed in', account ? `As you, with the account “${account}”` : withoutAccount],
        ['Uses', uses.map(partInWords).join('\n') || undefined],
      ]}
    />
  );
}

export function InputList({ inputs }: { inputs: readonly Input[] }): JSX.Element {
  return (
    <dl class="facts">
      {inputs.map((input) => (
        <div key={input.name}>
          <dt>{labelOf(input.name)}</dt>
          <dd>
            {TYPES[input.type]}
            {input.options && ` of ${input.options.join(', ')}`}
            {isOptional(input) && ' (optional)'}
            <p class="hint">{hintFor(input)}</p>
            {input.inputs && <InputList inputs={input.inputs} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function StepList({ steps }: { steps: Outline['verify'] }): JSX.Element {
  return (
    <ol class="step-list">
      {steps.map((step) => (
        <li key={step.id}>
          <Sentence words={step.words} /> {step.writes && <Badge tone="warning">Saves</Badge>}
          {step.description && <p class="hint">{step.description}</p>}
          {step.steps && <StepList steps={step.steps} />}
          {step.otherwise?.[0] && <p>Otherwise</p>}
          {step.otherwise?.[0] && <StepList steps={step.otherwise} />}
        </li>
      ))}
    </ol>
  );
}

export function Steps({ outline: { pages, verify } }: { outline: Outlined }): JSX.Element {
  const readBack = {
    name: 'Reading back',
    description: 'How it makes sure that the site has saved it.',
    steps: verify,
  };
  return (
    <>
      {[...pages, readBack]
        .filter(({ steps }) => steps.length > 0)
        .map(({ name, description, steps }, index) => (
          <div key={index}>
            <h3>{name}</h3>
            {description && <p class="hint">{description}</p>}
            <StepList steps={steps} />
          </div>
        ))}
    </>
  );
}

export function Differences({ differences }: { differences: NonNullable<Outline['differences']> }): JSX.Element {
  if (differences.length === 0) return <p class="lead">Nothing differs.</p>;
  return (
    <ul class="differences">
      {differences.map(({ change, part, words }, index) => (
        <li key={index}>
          {part !== differences[index - 1]?.part && <span class="hint">{part}</span>}
          <p class={CHANGES[change][1]}>
            <strong>{CHANGES[change][0]}</strong>
            <Sentence words={words} />
          </p>
        </li>
      ))}
    </ul>
  );
}
