import type { ComponentChildren, JSX } from 'preact';
import type { CallError } from '../server/client.js';
import type { Query } from '../server/use-query.js';
import { Button } from './button.js';
import { Icon, type IconName } from './icon.js';

export type Tone = 'neutral' | 'good' | 'warning' | 'bad';

interface Worded {
  title: string;
  children?: ComponentChildren;
}

export function Loading({ label = 'Loading' }: { label?: string }): JSX.Element {
  return (
    <p class="loading" role="status">
      {label}…
    </p>
  );
}

export function Empty(props: Worded & { icon: IconName; actions?: ComponentChildren }): JSX.Element {
  const { icon, title, actions, children } = props;
  return (
    <div class="card empty">
      <span class="tile">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function Notice({ tone, title, children }: Worded & { tone: Tone }): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={tone === 'good' ? 'check' : 'alert'} />
      <div>
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}

/** The server quotes the commands that it advises. */
function WithCommands({ text }: { text: string }): JSX.Element {
  const parts = text.split(/"(wbt [^"]+)"/);
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code key={part}>{part}</code> : part))}</>;
}

export function ErrorNotice({ error }: { error?: CallError }): JSX.Element | null {
  if (!error) return null;
  return (
    <Notice tone="bad" title={error.message}>
      {error.next && <WithCommands text={error.next} />}
    </Notice>
  );
}

/** A row of buttons, under the error that one of them led to. */
export function Actions({ error, children }: { error?: CallError; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <ErrorNotice error={error} />
      <div class="actions">{children}</div>
    </>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Stands in for a query that has no reply yet. `ifMissing` is shown in place of the error "not_found". */
export function Pending({ query, ifMissing }: { query: Query<object>; ifMissing?: JSX.Element }): JSX.Element {
  if (!query.error) return <Loading />;
  if (ifMissing && query.error.code === 'not_found') return ifMissing;
  return (
    <>
      <ErrorNotice error={query.error} />
      {query.error.code !== 'not_found' && (
        <div class="actions">
          <Button onClick={query.retry}>Try again</Button>
        </div>
      )}
    </>
  );
}
