import type { JSX } from 'preact';
import { Button } from '../components/button.js';
import { CheckField } from '../components/fields.js';
import { Panel } from '../components/panel.js';
import { ValueList } from '../results/collected.js';
import { ask } from '../server/client.js';
import type { RequestView } from '../server/types.js';
import { useKept } from '../tools/form/use-kept.js';
import { isEntries } from '../tools/types.js';
import { counted, valueInWords } from '../tools/words.js';
import { Verdicts } from './verdicts.js';

/** The approval of a run that has begun: its values stand, and only rows can be struck out. */

function RowsToApprove({
  request,
  rows,
}: {
  request: RequestView;
  rows: NonNullable<RequestView['rows']>;
}): JSX.Element {
  const [{ strike }, change] = useKept<{ strike: number[] }>(`approval.${request.id}`, () => ({ strike: [] }));
  const left = rows.length - strike.length;
  const setWanted = (row: number, isWanted: boolean): void =>
    change((last) => ({ strike: isWanted ? last.strike.filter((other) => other !== row) : [...last.strike, row] }));
  const toggleAll = (
    <Button
      tone="quiet"
      onClick={() => change(() => ({ strike: strike.length > 0 ? [] : rows.map(({ row }) => row) }))}
    >
      {strike.length > 0 ? 'Tick all' : 'Untick all'}
    </Button>
  );
  return (
    <Panel title="The rows" aside={toggleAll} lead="Those that you untick are struck out, and not written.">
      <ul class="rows-to-approve">
        {rows.map(({ row, label, values }) => (
          <li key={row}>
            <CheckField
              label={`${row}. ${label}`}
              hint={valueInWords(values) === label ? undefined : valueInWords(values)}
              checked={!strike.includes(row)}
              onChange={(isWanted) => setWanted(row, isWanted)}
            />
          </li>
        ))}
      </ul>
      <Verdicts
        request={request}
        approval={`Approve ${strike.length > 0 ? `${left} of ` : ''}${counted(rows.length, 'row')}`}
        onApprove={() => ask('wbt_answer', { request_id: request.id, decision: 'approve', strike })}
        takesNote
      />
    </Panel>
  );
}

export function BegunApproval({ request }: { request: RequestView }): JSX.Element {
  const { rows, parameters = {}, message } = request;
  const isListed = (value: unknown): boolean =>
    Array.isArray(value) &&
    value.some(isEntries) &&
    JSON.stringify(value) === JSON.stringify(rows?.map((row) => row.values));
  const values = Object.entries(parameters).filter(([, value]) => !isListed(value));
  return (
    <>
      {values.length > 0 && (
        <Panel title="The values" lead="The run has begun, so they can no longer be changed.">
          <ValueList values={values} />
        </Panel>
      )}
      {rows ? (
        <RowsToApprove request={request} rows={rows} />
      ) : (
        <div class="card stack">
          <p class="message">{message}</p>
          <Verdicts request={request} approval="Approve" takesNote />
        </div>
      )}
    </>
  );
}
