import { render } from '../../definition/template.js';
import type { Preparation } from '../execution.js';

/** The runner ends the run at this step, so the step itself only words the message. */
export const stop: Preparation<'stop'> = async (execution, step) => async () =>
  render(step.message ?? 'There was nothing to do.', execution.values);
