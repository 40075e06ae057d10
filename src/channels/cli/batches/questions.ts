import { harmless } from '../../../base/text.js';
import type { ArgumentsOf, BodyOf } from '../../../operations/list.js';
import { remark } from '../output.js';
import { faultLines } from './words.js';

type Order = ArgumentsOf<'batch_start'>;

const ROW_BY_ROW = 'row_by_row';
const NO_ANSWER = '';

/** Asks the first open question at the terminal. Gives nothing if the owner would rather mend the file. */
export async function answerOf(
  { faults, questions }: BodyOf<'batch_start'>,
  order: Order,
): Promise<Partial<Order> | undefined> {
  const question = questions.find(({ isOpen, name }) => isOpen && order[name] === undefined);
  if (!question || faults.some(({ ask }) => ask === undefined)) return undefined;
  const { multiselect, select } = await import('@clack/prompts');
  const { name, text } = question;
  const own = faults.filter(({ ask }) => ask === name);
  for (const line of faultLines(own)) remark(line);
  const isByRow = own.length > 1 && (name === 'changed' || name === 'repeats');
  const options = [
    { value: NO_ANSWER, label: 'Stop, and send nothing' },
    ...question.options.map(([value, words]) => ({ value, label: harmless(words) })),
    ...(isByRow ? [{ value: ROW_BY_ROW, label: 'Choose row by row' }] : []),
  ];
  const answer = await select({ message: text, options });
  if (typeof answer === 'symbol' || answer === NO_ANSWER) return undefined;
  if (answer !== ROW_BY_ROW) return { [name]: answer };
  const rows = own.map(({ row = 0, message }) => ({ value: row, label: harmless(`Row ${row}: ${message}`) }));
  const ticked = await multiselect({ message: 'Which are to be sent?', options: rows, required: false });
  if (typeof ticked === 'symbol') return undefined;
  return { [name]: 'skip', send_rows: [...(order.send_rows ?? []), ...ticked] };
}
