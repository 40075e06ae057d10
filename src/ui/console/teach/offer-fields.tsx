import type { JSX } from 'preact';
import { CheckField, SelectField } from '../components/fields.js';
import { Sentence } from '../tools/sentence.js';
import { capitalised } from '../tools/words.js';
import { ExampleField } from './example-field.js';
import { InputExample, TypeField } from './input-fields.js';
import { NameField } from './name-input.js';
import { type Column, openLoop, previousStep, type StepForm } from './step-form.js';
import type { Locator } from './types.js';
import { type DraftEditor, recordsOf } from './use-draft-editor.js';

export interface StepFormProps {
  editor: DraftEditor;
  form: StepForm;
  change(part: Partial<StepForm>): void;
}

const CELL_TYPES = [
  ['text', 'Text'],
  ['number', 'Number'],
  ['date', 'Date'],
  ['link', 'Address'],
] as const;

/** Inputs are merged by name, so a new one under a name in use would change what other steps enter. */
export function takenName(editor: DraftEditor, { offer, key, source, input, name }: StepForm): string | undefined {
  const { inputs, unused } = editor.draft;
  const used = inputs.map((other) => other.name).filter((other) => !unused.includes(other));
  const own = offer.input && source === 'new' ? input.name : undefined;
  if (offer.use !== 'line') return [key?.name, own].find((one) => one && (used.includes(one) || key?.name === own));
  const open = openLoop(editor);
  return open ? open.rows.inputs?.find((other) => other.name === own)?.name : used.find((other) => other === name);
}

function clashOf(editor: DraftEditor, form: StepForm, name: string): string | undefined {
  return takenName(editor, form) === name ? 'Another input has this name.' : undefined;
}

function locatorInWords({ words, input }: Locator): string {
  const said = words.replace(/"\{\{([^{}]+)\}\}"/g, input ? 'given for each run' : 'the value of $1');
  return capitalised(said);
}

export function LocatorFields({ editor, form, change }: StepFormProps): JSX.Element {
  const { offer, locator, key } = form;
  if (offer.ways.length === 1) {
    return (
      <p class="hint">
        Found as <Sentence words={locator.words} />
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
            group="locator"
            label={locatorInWords(other)}
            checked={other === locator}
            onChange={() => change({ locator: other, key: other.input })}
          />
        ))}
      </fieldset>
      {key && (
        <NameField
          label="Input that picks the row"
          value={key.name}
          error={clashOf(editor, form, key.name)}
          onChange={(name) => change({ key: { ...key, name } })}
        />
      )}
    </>
  );
}

function LineFields({ editor, form, change }: StepFormProps): JSX.Element | null {
  if (openLoop(editor)) return null;
  return (
    <>
      <NameField
        label="Name for the lines"
        value={form.name}
        error={clashOf(editor, form, form.name)}
        onChange={(name) => change({ name })}
      />
      {previousStep(editor)?.do === 'click' && (
        <CheckField
          label="The last click makes a line"
          hint="It is then repeated for as many lines as a run has."
          checked={form.isLineMadeByClick}
          onChange={(isLineMadeByClick) => change({ isLineMadeByClick })}
        />
      )}
    </>
  );
}

export function FillFields(props: StepFormProps): JSX.Element {
  const { editor, form, change } = props;
  const { offer, source, input } = form;
  const { draft } = editor;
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
  const onChange = (changed: StepForm['input']): void => change({ input: changed });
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
          value={form.fixed}
          onChange={(fixed) => change({ fixed })}
        />
      )}
      {source === 'new' && (
        <>
          <div class="teach-pair">
            <NameField
              label="Input name"
              value={input.name}
              error={clashOf(editor, form, input.name)}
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
          checked={form.pressesEnter}
          onChange={(pressesEnter) => change({ pressesEnter })}
        />
      )}
    </>
  );
}

function ColumnFields({ form: { columns }, change }: StepFormProps): JSX.Element {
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

export function DataFields(props: StepFormProps): JSX.Element {
  const { form, change } = props;
  const { use } = form.offer;
  return (
    <>
      {use === 'value' && <p class="teach-quoted">{form.locator.sample || 'It is empty now.'}</p>}
      <div class="teach-pair">
        <NameField label="Result name" value={form.name} onChange={(name) => change({ name })} />
        {use === 'value' && (
          <SelectField<StepForm['as']>
            label="Type"
            value={form.as}
            options={CELL_TYPES}
            onChange={(as) => change({ as })}
          />
        )}
      </div>
      {use === 'table' && <ColumnFields {...props} />}
    </>
  );
}
