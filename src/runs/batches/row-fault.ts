import type { Answers } from './questions.js';

/** Something in a file that keeps all its rows from being sent. */
export interface Fault {
  /** Absent for a fault of the whole file. */
  row?: number;
  column?: string;
  input?: string;
  message: string;
  /** The flags that settle it. The console has controls in their place. */
  usage?: string;
  /** The question whose answer settles it. */
  ask?: keyof Answers;
}

/** Why a cell or a row cannot be read. */
export interface Refusal extends Pick<Fault, 'usage' | 'ask'> {
  problem: string;
}
