import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../server/use-action.js';
import { Button } from './button.js';
import { Form } from './form.js';
import type { IconName } from './icon.js';
import { ErrorNotice } from './states.js';

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. Escape asks to close it, and the focus returns to where it was. */
function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class="card modal" aria-labelledby={titleId} onClose={onClose}>
      <div class="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  /** The words on the button that sends the form. */
  verb: string;
  disabled: boolean;
  onSubmit(): void;
}

export function FormDialog({ title, verb, disabled, onSubmit, onClose, children }: FormDialogProps): JSX.Element {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={onSubmit}>
        {children}
        <div class="actions end">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" tone="primary" disabled={disabled}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

interface ConfirmProps {
  /** The words on the button that asks. */
  label: string;
  /** What a screen reader calls that button, where a list has several. */
  name?: string;
  icon?: IconName;
  question: string;
  /** The words on the button that does it. */
  verb?: string;
  tone?: 'danger' | 'primary' | 'plain';
  disabled?: boolean;
  onConfirm(): Promise<unknown>;
  /** What follows from it. */
  children?: ComponentChildren;
}

/** A button that asks before it acts. A failure is shown in the question, which stays open. */
export function ConfirmButton(props: ConfirmProps): JSX.Element {
  const { label, name, icon, tone = 'danger', disabled } = props;
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button tone={tone} icon={icon} aria-label={name} disabled={disabled} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && <Confirmation {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

export function Confirmation(props: ConfirmProps & { onClose(): void }): JSX.Element {
  const { label, question, verb = label, tone = 'danger', onConfirm, onClose, children } = props;
  const { isBusy, error, perform } = useAction();
  return (
    <Dialog title={question} onClose={onClose}>
      {children && <div class="lead">{children}</div>}
      <ErrorNotice error={error} />
      <div class="actions end">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          tone={tone === 'danger' ? 'destructive' : 'primary'}
          disabled={isBusy}
          onClick={() => perform(() => onConfirm().then(onClose))}
        >
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
