import type { ComponentChildren, JSX } from 'preact';
import { ask } from '../server/client.js';
import type { RequestView } from '../server/types.js';
import { useAction } from '../server/use-action.js';
import { Button } from '../ui/button.js';
import { ErrorNotice } from '../ui/states.js';

interface Props {
  request: RequestView;
  /** The words on the button that approves, where a yes is an answer. */
  approval?: string;
  children?: ComponentChildren;
}

export function Verdicts({ request, approval, children }: Props): JSX.Element {
  const { isBusy, error, perform } = useAction();
  const decide = (decision: 'approve' | 'reject'): Promise<void> =>
    perform(() => ask('wbt_answer', { request_id: request.id, decision }));
  return (
    <>
      <ErrorNotice error={error} />
      <div class="actions">
        {children}
        {approval && (
          <Button tone="primary" disabled={isBusy} onClick={() => decide('approve')}>
            {approval}
          </Button>
        )}
        <Button tone="danger" disabled={isBusy} onClick={() => decide('reject')}>
          Reject
        </Button>
      </div>
    </>
  );
}
