import type { ComponentChildren, JSX } from 'preact';

interface Props {
  class?: string;
  onSubmit(): void;
  children: ComponentChildren;
}

/** A form that the browser checks, but does not send. */
export function Form({ class: className = 'stack', onSubmit, children }: Props): JSX.Element {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class={className} onSubmit={submit}>
      {children}
    </form>
  );
}
