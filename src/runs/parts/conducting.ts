import type { Definition } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import type { Question } from '../../requests/requests.js';
import type { Checkpoint, KeptList, Outcome } from '../../store/records.js';
import type { Run } from '../../store/runs.js';
import type { PartRuns } from './part-runs.js';

export interface Conducting {
  definition: Definition;
  parts: PartRuns;
}

/** A step that runs parts is done, or ends its run, or has to ask. `shown` is the part whose picture stands for the run. */
export type StepEnd =
  | { collected: Values; lists?: KeptList[]; said?: Pick<Checkpoint, 'message' | 'verified' | 'rows' | 'has_gaps'> }
  | { outcome: Outcome; shown?: Run }
  | { question: Question };
