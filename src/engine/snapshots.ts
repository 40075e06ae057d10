import type { Notice } from '../injected/notices.js';
import type { Snapshot } from '../injected/snapshot.js';
import { StepFailure } from './failure.js';
import { survey } from './frames.js';
import type { PageContext } from './page-context.js';

/** One snapshot of the tab and its frames; undefined when the tab may not be read. */
export async function takeSnapshot(context: PageContext, isBeforeWrite = false): Promise<Snapshot | undefined> {
  try {
    const answers = await survey(context, (frame) => frame.call('snapshot', isBeforeWrite));
    const all = answers.map(({ answer }) => answer);
    const [main] = all;
    if (!main) return undefined;
    return {
      ...main,
      lines: all.flatMap((snapshot) => snapshot.lines),
      prose: all.flatMap((snapshot) => snapshot.prose),
      notices: all.flatMap((snapshot) => snapshot.notices),
      fields: all.flatMap((snapshot) => snapshot.fields),
      furtherSubmits: all.flatMap((snapshot) => snapshot.furtherSubmits),
      newestTimerAt: Math.max(...all.map((snapshot) => snapshot.newestTimerAt)),
      asksForSignIn: all.find((snapshot) => snapshot.asksForSignIn)?.asksForSignIn,
    };
  } catch (error) {
    if (error instanceof StepFailure) return undefined;
    throw error;
  }
}

/** The items of `after` that `before` cannot account for, counting repeats. */
export function added<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const item of before) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return after.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

export function noticeKey({ text, field }: Notice): string {
  return `${field?.identity} ${text}`;
}
