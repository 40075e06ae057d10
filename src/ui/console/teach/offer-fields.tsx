import type { JSX } from 'preact';
import { CheckField, SelectField, TextField } from '../components/fields.js';
import { Sentence } from '../tools/sentence.js';
import { ExampleField } from './example-field.js';
import { InputExample, TypeField } from './input-fields.js';
import { type Column, openLoop, type Plan, previousStep } from './plan.js';
import type { Way } from './types.js';
import { type Lesson, recordsOf } from './use-lesson.js';
import { asName } from './wording.js';

export interface PlanProps {
  lesson: Lesson;
  plan: Plan;
  change(part: Partial<Plan>): void;
}

const CELL_TYPES = [
  ['text', 'Text'],
  ['number', 'Number'],
  ['date', 'Date'],
  ['link', 'Address'],
] as const;
const TAKEN = 'Another input has this name.';

/** Inputs are merged by name, so a new one under a name in use would change what other steps enter. */
export function takenName(lesson: Lesson, { offer, key, source, input, name }: Plan): string | undefined {
  const { inputs, unused } = lesson.draft;
  const used = inputs.map((other) => other.name).filter((other) => !unused.includes(other));
  const own = offer.input && source === 'new' ? input.name : undefined;
  if (offer.use !== 'line') return [key?.name, own].find((one) => one && (used.includes(one) || key?.name === own));
  const open = openLoop(lesson);
  return open ? open.rows.inputs?.find((other) => other.name === own)?.name : used.find((other) => other === name);
}

function NameField({
  label,
  value,
  taken,
  onChange,
}: {
  label: string;
  value: string;
  taken?: string;
  onChange(name: string): void;
}): JSX.Element {
  return (
    <TextField
      label={label}
      required
      value={value}
      error={taken === value ? TAKEN : undefined}
      onChange={(typed) => onChange(asName(typed))}
    />
  );
}

function wayInWords({ words, input }: Way): string {
  const said = words.replace(/"\{\{([^{}]+)\}\}"/g, input ? 'given for each run' : 'the value of $1');
  return said.charAt(0).toUpperCase() + said.slice(1);
}

export function WayFields({ lesson, plan, change }: PlanProps): JSX.Element {
  const { offer, way, key } = plan;
  if (offer.ways.length === 1) {
    return (
      <p class="hint">
        Found as <Sentence words={way.words} />
      </p>
    );
  }
  return (
    <>
      <fieldset class="stack teach-ways">
        <legend>Find it as</legend>
        {offer.ways.map((other) => (
          <CheckField
            key={other.words}
            group="way"
            label={wayInWords(other)}
            checked={other === way}
            onChange={() => change({ way: other, key: other.input })}
          />
        ))}
      </fieldset>
      {key && (
        <NameField
          label="Input that picks the row"
          value={key.name}
          taken={takenName(lesson, plan)}
          onChange={(name) => change({ key: { ...key, name } })}
        />
      )}
    </>
  );
}

function LineFields({ lesson, plan, change }: PlanProps): JSX.Element | null {
  if (openLoop(lesson)) return null;
  return (
    <>
      <NameField
        label="Name for the lines"
        value={plan.name}
        taken={takenName(lesson, plan)}
        onChange={(name) => change({ name })}
      />
      {previousStep(lesson)?.do === 'click' && (
        <CheckField
          label="The last click makes a line"
          hint="It is then repeated for as many lines as a run has."
          checked={plan.isLineMadeByClick}
          onChange={(isLineMadeByClick) => change({ isLineMadeByClick })}
        />
      )}
    </>
  );
}

export function FillFields(props: PlanProps): JSX.Element {
  const { lesson, plan, change } = props;
  const { offer, source, input } = plan;
  const { draft } = lesson;
  const read = recordsOf(draft).flatMap(({ step }) => (step.do === 'collect' && step.as !== 'table' ? step.name : []));
  const given = draft.inputs
    .filter(({ name, type }) => type !== 'rows' && !draft.unused.includes(name))
    .map(({ name }) => name);
  const sources: [string, string][] = [
    ['new', 'A new input, given for each run'],
    ['fixed', 'Always the same'],
    ...given.map((name): [string, string] => [`{{${name}}}`, `The input ${name}`]),
    ...read.map((name): [string, string] => [`{{${name}}}`, `What was read as ${name}`]),
  ];
  const onChange = (changed: Plan['input']): void => change({ input: changed });
  return (
    <>
      {offer.use === 'line' && <LineFields {...props} />}
      <SelectField
        label="Its value is"
        value={source}
        options={sources}
        onChange={(chosen) => change({ source: chosen })}
      />
      {source === 'fixed' && (
        <ExampleField
          label="Value"
          type={input.type}
          options={offer.options}
          value={plan.fixed}
          onChange={(fixed) => change({ fixed })}
        />
      )}
      {source === 'new' && (
        <>
          <div class="teach-pair">
            <NameField
              label="Input name"
              value={input.name}
              taken={takenName(lesson, plan)}
              onChange={(name) => onChange({ ...input, name })}
            />
            <TypeField input={input} onChange={onChange} />
          </div>
          <InputExample input={input} offered={offer.options} onChange={onChange} />
        </>
      )}
      {offer.isSearch && (
        <CheckField
          label="Then press Enter to search"
          checked={plan.pressesEnter}
          onChange={(pressesEnter) => change({ pressesEnter })}
        />
      )}
    </>
  );
}

function ColumnFields({ plan: { columns }, change }: PlanProps): JSX.Element {
  const alter = (column: Column, part: Partial<Column>): void =>
    change({ columns: columns.map((other) => (other === column ? { ...column, ...part } : other)) });
  return (
    <fieldset class="stack teach-columns">
      <legend>Columns</legend>
      {columns.map((column) => (
        <div key={column.find}>
          <CheckField
            label={column.find}
            hint={column.sample}
            checked={column.isWanted}
            onChange={(isWanted) => alter(column, { isWanted })}
          />
          <SelectField<NonNullable<Column['as']>>
            label={`Type of ${column.find}`}
            disabled={!column.isWanted}
            value={column.as ?? 'text'}
            options={[...CELL_TYPES, ['boolean', 'Yes or no']]}
            onChange={(as) => alter(column, { as })}
          />
        </div>
      ))}
    </fieldset>
  );
}

export function DataFields(props: PlanProps): JSX.Element {
  const { plan, change } = props;
  const { use } = plan.offer;
  return (
    <>
      {use === 'value' && <p class="teach-quoted">{plan.way.sample || 'It is empty now.'}</p>}
      <div class="teach-pair">
        <NameField label="Result name" value={plan.name} onChange={(name) => change({ name })} />
        {use === 'value' && (
          <SelectField<Plan['as']>
            label="Type"
            value={plan.as}
            options={CELL_TYPES}
            onChange={(as) => change({ as })}
          />
        )}
      </div>
      {use === 'table' && <ColumnFields {...props} />}
    </>
  );
}
