import { WAITS } from '../../base/time-limits.js';
import { waitUntilIdle } from '../../browser/idle.js';
import { clickOn } from '../clicking.js';
import type { PageContext } from '../page-context.js';
import { waitFor } from '../waiting.js';
import type { OpenField } from './widget.js';

/** A picker that opened with the box may keep nothing until its own button is pressed. */
export async function confirmPicker(context: PageContext, { frame }: OpenField): Promise<void> {
  await waitUntilIdle(context.session);
  const look = async (): Promise<{ ref?: string; isComing: boolean }> => {
    const isComing = await frame.call('isConfirmerComing');
    return { ref: await frame.call('confirmerOfPopup'), isComing };
  };
  const { ref } = await waitFor(context, look, (seen) => seen.ref !== undefined || !seen.isComing, WAITS.picker);
  if (ref) await clickOn(context, { frame, ref }, "The picker's button");
}
