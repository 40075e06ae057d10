import type { Handle, PageContext } from '../page-context.js';

/** Sets a field that the browser draws itself with a real key. False if that cannot be done. */
export async function nudged(
  { session }: PageContext,
  { frame, ref }: Handle,
  value: string | number,
): Promise<boolean> {
  const key = await frame.call('nudge', ref, value);
  if (key) await session.tab.press(key);
  return key !== undefined;
}

export async function selectIndexes(context: PageContext, list: Handle, indexes: number[]): Promise<void> {
  const { frame, ref } = list;
  const holds = async (): Promise<boolean> => {
    const { options } = await frame.call('fieldState', ref);
    return options.every(({ chosen }, index) => chosen === indexes.includes(index));
  };
  if (await holds()) return;
  const [only, other] = indexes;
  if (only !== undefined && other === undefined && (await nudged(context, list, only)) && (await holds())) return;
  await frame.call('selectOptions', ref, indexes);
}
