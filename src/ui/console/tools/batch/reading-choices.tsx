import { Fragment, type JSX } from 'preact';
import { CheckField, SelectField, TextField } from '../../components/fields.js';
import { entryNamed, type Input } from '../types.js';
import { labelOf } from '../words.js';
import type { ChoiceProps } from './types.js';

const UNSAID = ['', 'Choose…'] as const;

/** Of the rows that an answer leaves out, single ones may be meant after all. */
function Exceptions({ check, order, onChange, ask }: ChoiceProps & { ask: string }): JSX.Element | null {
  const doubts = check.doubts.filter((doubt) => doubt.ask === ask);
  const { send_rows = [] } = order;
  if (doubts.length < 2) return null;
  return (
    <fieldset class="stack">
      <legend>But send these</legend>
      {doubts.map(({ row, message }) => (
        <CheckField
          key={row}
          label={`Row ${row}`}
          hint={message}
          checked={send_rows.includes(row)}
          onChange={(isOn) =>
            onChange({ send_rows: isOn ? [...send_rows, row] : send_rows.filter((other) => other !== row) })
          }
        />
      ))}
    </fieldset>
  );
}

/** The questions that the file has left open, and those that were answered. */
export function OpenQuestions(props: ChoiceProps): JSX.Element {
  const { check, order, onChange } = props;
  function answer(name: string, value: string): void {
    const own = check.doubts.filter(({ ask }) => ask === name).map(({ row }) => row);
    onChange({ [name]: value || undefined, send_rows: order.send_rows?.filter((row) => !own.includes(row)) });
  }
  return (
    <>
      {check.questions.map(({ name, text, options }) => (
        <Fragment key={name}>
          <SelectField
            label={text}
            value={order[name] ?? ''}
            options={[UNSAID, ...options]}
            onChange={(value) => answer(name, value)}
          />
          {order[name] === 'skip' && <Exceptions {...props} ask={name} />}
        </Fragment>
      ))}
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
