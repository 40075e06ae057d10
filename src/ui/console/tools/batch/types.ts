import type { ArgumentsOf, BodyOf } from '../../server/types.js';

/** A file, and all that the owner has said about how to read it. */
export type FileOrder = ArgumentsOf<'batch_check'>;
export type Check = BodyOf<'batch_check'>;
export type Batch = BodyOf<'batch_status'>;

export interface ChoiceProps {
  check: Check;
  order: FileOrder;
  onChange(change: Partial<FileOrder>): void;
}
