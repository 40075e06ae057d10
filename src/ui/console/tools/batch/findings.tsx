import type { JSX } from 'preact';
import { Notice } from '../../components/states.js';
import { DataTable } from '../../results/data-table.js';
import { counted } from '../words.js';
import type { Check } from './types.js';

function placeOf({ row, column }: Check['faults'][number]): string {
  if (row === undefined) return '';
  return column === undefined ? `Row ${row}: ` : `Row ${row}, ${column}: `;
}

export function Faults({ check: { faults, fault_count, notes } }: { check: Check }): JSX.Element {
  const isQuestion = faults.every(({ ask }) => ask);
  const title = isQuestion
    ? 'Answer above, before anything is sent'
    : `The file has ${counted(fault_count, 'fault')}, so nothing can be sent`;
  return (
    <>
      <Notice tone={isQuestion ? 'warning' : 'bad'} title={title}>
        {!isQuestion && faults.some(({ usage }) => usage) && 'Settle what you can above. '}
        {isQuestion ? 'Or mend' : 'Mend'} the file and choose it again.
        {fault_count > faults.length && ` The first ${faults.length} faults are listed.`}
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </Notice>
      <ul class="batch-faults" aria-label="Faults">
        {faults.map((fault, index) => (
          <li key={index}>
            <strong>{placeOf(fault)}</strong>
            {fault.message}
          </li>
        ))}
      </ul>
    </>
  );
}

export function Findings({ check: { counts, sample, notes } }: { check: Check }): JSX.Element {
  const { to_send, repeated, in_doubt, resent } = counts;
  const total = to_send + repeated + in_doubt;
  const remarks = [
    repeated > 0 && `Written earlier, and not sent now: ${counted(repeated, 'row')}.`,
    in_doubt > 0 && `In doubt from earlier, and not sent now: ${counted(in_doubt, 'row')}.`,
    resent > 0 && `Sent before, and sent once more: ${counted(resent, 'row')}.`,
    ...notes,
  ].filter((remark) => remark !== false);
  return (
    <>
      <Notice
        tone={resent > 0 ? 'warning' : 'good'}
        title={`${counted(total, 'row')} checked, ${to_send || 'none'} to run`}
      >
        {remarks.map((remark) => (
          <p key={remark}>{remark}</p>
        ))}
      </Notice>
      <h2>{total > sample.length ? `The first ${sample.length}, as WBT reads them` : 'As WBT reads them'}</h2>
      <DataTable name="rows" rows={sample.map(({ row, parameters }) => ({ Row: String(row), ...parameters }))} />
    </>
  );
}
