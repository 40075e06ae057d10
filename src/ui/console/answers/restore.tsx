import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';
import { ConfirmButton } from '../components/dialog.js';
import { CheckField, CheckList } from '../components/fields.js';
import { Actions } from '../components/states.js';
import { ask } from '../server/client.js';
import { useAction } from '../server/use-action.js';
import type { AnswerProps } from './decision.js';

/** What the owner is asked after a backup has been restored. */

function momentOf(at = ''): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short' });
}

function NothingSent({ id, backupAt, label }: { id: string; backupAt?: string; label: string }): JSX.Element {
  return (
    <ConfirmButton
      label={label}
      tone="plain"
      question={`Has WBT sent nothing since ${momentOf(backupAt)}?`}
      verb="Stop checking"
      onConfirm={() => ask('wbt_answer', { request_id: id, decision: 'approve' })}
    >
      If it did send something, and that is asked for again, the site would have it twice.
    </ConfirmButton>
  );
}

export function RestoreAnswer({ request: { id, backup_at } }: AnswerProps): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const keepChecking = (): Promise<unknown> => ask('wbt_answer', { request_id: id, decision: 'reject' });
  return (
    <div class="card stack">
      <p>WBT was restored from a backup, and does not know what it sent to your sites after {momentOf(backup_at)}.</p>
      <p>
        So that nothing is sent twice, each row of a spreadsheet, and each run that must happen only once, now looks for
        its record on the site first. That takes longer, and where WBT cannot tell, it asks you.
      </p>
      <Actions error={error}>
        <Button tone="primary" disabled={isBusy} onClick={() => perform(keepChecking)}>
          Maybe: keep checking
        </Button>
        <NothingSent id={id} backupAt={backup_at} label="Nothing was sent" />
      </Actions>
    </div>
  );
}

export function AccessAnswer({ request: { id, backup_at, connections = [] } }: AnswerProps): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const [kept, setKept] = useState<string[]>([]);
  const without = connections.map(({ name }) => name).filter((name) => !kept.includes(name));
  const keep = (): Promise<unknown> =>
    ask('wbt_answer', { request_id: id, decision: 'approve', parameters: { without } });
  return (
    <div class="card stack">
      <p>
        These could connect on {momentOf(backup_at)}, when the restored backup was taken. You may have revoked some
        since, so none can until you have answered.
      </p>
      <fieldset class="stack">
        <legend>Tick those to keep. The others are revoked.</legend>
        <CheckList options={connections.map(({ name, label }) => [name, label])} chosen={kept} onChange={setKept} />
      </fieldset>
      <Actions error={error}>
        <Button tone="primary" disabled={isBusy || kept.length === 0} onClick={() => perform(keep)}>
          Keep the ticked ones
        </Button>
        <ConfirmButton
          label="Revoke all"
          question="Revoke them all?"
          onConfirm={() => ask('wbt_answer', { request_id: id, decision: 'reject' })}
        >
          Each would have to be set up anew. This browser stays signed in.
        </ConfirmButton>
      </Actions>
    </div>
  );
}

export function ResendAnswer({ request }: AnswerProps): JSX.Element {
  const { id: request_id, message, run_id, batch_id, backup_at, resend } = request;
  const { isBusy, error, perform } = useAction();
  const [always, setAlways] = useState(false);
  const answer = (decision: 'approve' | 'always' | 'reject'): void =>
    void perform(() => ask('wbt_answer', { request_id, decision }));
  return (
    <div class="card stack">
      <p class="message">{message}</p>
      {batch_id && (
        <CheckField
          label="The same for the later rows of this file that are in the same doubt"
          checked={always}
          onChange={setAlways}
        />
      )}
      <Actions error={error}>
        <Button disabled={isBusy} onClick={() => answer(always ? 'always' : 'approve')}>
          Send it
        </Button>
        {run_id && (
          <Button disabled={isBusy} onClick={() => perform(() => ask('settle', { run_id, written: 'yes', always }))}>
            The site has it already
          </Button>
        )}
        <Button tone="danger" disabled={isBusy} onClick={() => answer('reject')}>
          Reject
        </Button>
      </Actions>
      <details class="more">
        <summary>Stop these questions</summary>
        <div class="actions">
          <NothingSent id={resend?.restore_id ?? ''} backupAt={backup_at} label="Nothing was sent since the backup" />
        </div>
      </details>
    </div>
  );
}
