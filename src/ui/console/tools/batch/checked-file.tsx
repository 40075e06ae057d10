import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button } from '../../components/button.js';
import { ConfirmButton } from '../../components/dialog.js';
import { CheckField } from '../../components/fields.js';
import { Actions, ErrorNotice, Loading } from '../../components/states.js';
import { goTo } from '../../location.js';
import { ask, CallError } from '../../server/client.js';
import { useAction } from '../../server/use-action.js';
import { useQuery } from '../../server/use-query.js';
import type { Tool } from '../types.js';
import { counted } from '../words.js';
import { Faults, Findings } from './findings.js';
import { ColumnChoices, OpenQuestions } from './reading-choices.js';
import type { Check, FileOrder } from './types.js';

interface CheckedProps {
  tool: Tool;
  title?: string;
  given: FileOrder;
}

function Start({ tool, order, check }: { tool: Tool; order: FileOrder; check: Check }): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const { to_send, resent, in_doubt } = check.counts;
  const writes = tool.wbt_type === 'submitting_form';
  const rows = counted(to_send, 'row');
  async function start(dry_run: boolean): Promise<void> {
    const expected = { revision: check.revision, at_most: to_send };
    const { batch_id, faults } = (await ask('batch_start', { ...order, ...expected, dry_run })).body;
    if (!batch_id) throw new CallError({ error: 'invalid_file', message: faults[0]?.message ?? '' });
    goTo(`/batches/${batch_id}`);
  }
  return (
    <Actions error={error}>
      {to_send > 0 ? (
        <ConfirmButton
          label={`Run ${rows}`}
          icon="play"
          tone="primary"
          question={`Run ${tool.name} for ${rows}?`}
          disabled={isBusy}
          onConfirm={() => start(false)}
        >
          {writes ? `Each is sent to ${tool.origins.join(', ')}, with no further question.` : 'This only reads.'}
          {resent > 0 && ` The site may then have ${counted(resent, 'row')} twice.`}
        </ConfirmButton>
      ) : (
        <Button disabled={isBusy} onClick={() => perform(() => start(false))}>
          {in_doubt > 0 ? 'Show which are in doubt' : 'Show their results'}
        </Button>
      )}
      {writes && to_send > 0 && (
        <Button icon="eye" disabled={isBusy} onClick={() => perform(() => start(true))}>
          Preview
        </Button>
      )}
    </Actions>
  );
}

export function CheckedFile({ tool, title, given }: CheckedProps): JSX.Element {
  const [order, setOrder] = useState(given);
  const query = useQuery('batch_check', order, ['catalog']);
  // A half-typed value for all rows is an error, and its field must stay.
  const last = useRef<Check | undefined>(undefined);
  last.current = query.reply?.body ?? last.current;
  const check = last.current;
  if (!check) return query.error ? <ErrorNotice error={query.error} /> : <Loading label="Checking every row" />;
  const choices = { check, order, onChange: (change: Partial<FileOrder>) => setOrder({ ...order, ...change }) };
  const isSound = check.fault_count === 0;
  const isResendable = order.again || check.counts.repeated + check.counts.in_doubt > 0 || check.doubts.length > 0;
  return (
    <div class="card stack">
      <h2>{title}</h2>
      {check.columns.length > 0 && <ColumnChoices {...choices} inputs={tool.inputs} />}
      <OpenQuestions {...choices} />
      {isResendable && (
        <CheckField
          label="Send every row again, also those that were sent before"
          checked={order.again ?? false}
          onChange={(again) => choices.onChange({ again })}
        />
      )}
      <ErrorNotice error={query.error} />
      {!query.error && (isSound ? <Findings check={check} /> : <Faults check={check} />)}
      {isSound && query.reply && !query.error && <Start tool={tool} order={order} check={check} />}
    </div>
  );
}
