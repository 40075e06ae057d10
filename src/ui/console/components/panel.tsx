import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  title: string;
  lead?: ComponentChildren;
  /** A badge or a button beside the heading. */
  aside?: ComponentChildren;
  children?: ComponentChildren;
}

/** A card with a heading. */
export function Panel({ title, lead, aside, children }: Props): JSX.Element {
  const id = useId();
  return (
    <section class="card stack" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {aside}
        {lead && <p class="lead">{lead}</p>}
      </div>
      {children}
    </section>
  );
}
