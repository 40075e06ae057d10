import type { JSX } from 'preact';
import { SelectField, TextField } from '../../components/fields.js';
import { entryNamed, type Input } from '../types.js';
import { labelOf } from '../words.js';
import type { ChoiceProps } from './types.js';

const UNSAID = ['', 'Choose…'] as const;

const DATE_ORDERS = [
  UNSAID,
  ['day_first', '3 April: the day is first'],
  ['month_first', 'March 4: the month is first'],
] as const;

const DECIMAL_MARKS = [UNSAID, ['point', '1.5: with a point'], ['comma', '1,5: with a comma']] as const;

/** The questions that the file has left open. */
export function OpenQuestions({ check, order, onChange }: ChoiceProps): JSX.Element {
  const sheets = check.sheets ?? [];
  return (
    <>
      {sheets.length > 0 && (
        <SelectField
          label="Which sheet?"
          value=""
          options={[UNSAID, ...sheets.map((name) => [name, name] as const)]}
          onChange={(sheet) => onChange({ sheet })}
        />
      )}
      {order.sheet && <p>The sheet is “{order.sheet}”.</p>}
      {(order.dates || check.unsettled.includes('dates')) && (
        <SelectField
          label="What does 03/04 mean in this file?"
          value={order.dates ?? ''}
          options={DATE_ORDERS}
          onChange={(dates) => onChange({ dates: dates || undefined })}
        />
      )}
      {(order.decimal || check.unsettled.includes('decimal')) && (
        <SelectField
          label="How does this file write one and a half?"
          value={order.decimal ?? ''}
          options={DECIMAL_MARKS}
          onChange={(decimal) => onChange({ decimal: decimal || undefined })}
        />
      )}
    </>
  );
}

/** Which input each column gives, and one value for all rows where no column does. */
export function ColumnChoices({ check, order, onChange, inputs }: ChoiceProps & { inputs: Input[] }): JSX.Element {
  const { columns: chosen, parameters = {} } = order;
  const options = [['', 'Leave it out'] as const, ...inputs.map(({ name }) => [name, labelOf(name)] as const)];
  const fixed = inputs.filter(
    ({ name }) => entryNamed(parameters, name) || !check.columns.some(({ input }) => input === name),
  );
  const isDoubted = (heading: string): boolean => check.faults.some(({ row, column }) => !row && column === heading);
  return (
    <div class="batch-columns">
      {check.columns
        .filter(({ heading }) => heading !== '')
        .map(({ heading, input = '' }) => (
          <SelectField
            key={heading}
            label={`Column “${heading}”`}
            value={isDoubted(heading) ? '?' : input}
            options={isDoubted(heading) ? [['?', 'Choose…'], ...options] : options}
            onChange={(name) => onChange({ columns: { ...chosen, [heading]: name } })}
          />
        ))}
      {fixed.map(({ name }) => (
        <TextField
          key={name}
          label={`${labelOf(name)}, for all rows`}
          value={String(entryNamed(parameters, name) ?? '')}
          onChange={(value) => onChange({ parameters: { ...parameters, [name]: value } })}
        />
      ))}
    </div>
  );
}
