import type { BrowserContext, Dialog } from 'playwright-core';
import type { ChangeSignal } from '../base/change-signal.js';
import { unlessClosed } from './cdp.js';
import type { StepActivity } from './rules.js';

/** A dialog of the page that waits for a person. */
export interface OpenDialog {
  type: string;
  message: string;
  defaultValue: string;
  answer(isAccepted: boolean, text?: string): Promise<void>;
}

interface DialogOwner {
  readonly changed: ChangeSignal;
  readonly activity: StepActivity;
  readonly isTakenOver: boolean;
}

/** Answers the pages' dialogs as the step says, or keeps one open for the person who has the page. */
export class Dialogs {
  open?: OpenDialog;
  private shown?: Dialog;

  constructor(
    context: BrowserContext,
    private readonly owner: DialogOwner,
  ) {
    context.on('dialog', (dialog) => this.answer(dialog));
    context.on('dialogclosed', (dialog) => this.noteClosed(dialog));
  }

  private leaveToPerson(dialog: Dialog): void {
    const answer: OpenDialog['answer'] = async (isAccepted, text) => {
      this.noteClosed(dialog);
      await unlessClosed(isAccepted ? dialog.accept(text) : dialog.dismiss());
    };
    this.shown = dialog;
    this.open = { type: dialog.type(), message: dialog.message(), defaultValue: dialog.defaultValue(), answer };
    this.owner.changed.emit();
  }

  private noteClosed(dialog: Dialog): void {
    if (dialog !== this.shown) return;
    this.shown = undefined;
    this.open = undefined;
    this.owner.changed.emit();
  }

  private async answer(dialog: Dialog): Promise<void> {
    const { activity, isTakenOver } = this.owner;
    const isLeaving = dialog.type() === 'beforeunload';
    if (isTakenOver && !isLeaving) return this.leaveToPerson(dialog);
    if (!isLeaving) activity.dialogs.push({ type: dialog.type(), message: dialog.message() });
    await unlessClosed(isLeaving || activity.dialogAnswer === 'accept' ? dialog.accept() : dialog.dismiss());
  }
}
