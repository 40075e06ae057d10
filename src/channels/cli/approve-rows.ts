import { WbtError } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import type { RequestView } from '../../requests/requests.js';
import { rowsInWords, rowsNamed } from '../../requests/rows.js';
import { remark } from './output.js';
import { agrees, answered, Cancelled, hasTerminal } from './prompts.js';

/**
 * The rows to strike out of an approval. The agent that named the command has not seen them, so at a terminal they are
 * shown before the yes counts.
 */
export async function rowsToStrike(request: RequestView | undefined, given?: string): Promise<number[] | undefined> {
  const rows = request?.rows;
  if (!request || (!rows && given === undefined)) return undefined;
  if (!rows)
    throw new WbtError('invalid_arguments', `--strike: ${request.id} has no rows.`, 'The request still waits.');
  if (given?.trim() === '')
    throw new WbtError('invalid_arguments', '--strike names no row.', 'The request still waits.');
  if (given !== undefined) return rowsNamed(given, rows);
  if (!hasTerminal) return [];
  remark(`${request.message}\n${rowsInWords(rows)}`);
  const { text } = await import('@clack/prompts');
  const message = 'Which rows are to be struck out?';
  const strike = rowsNamed(
    answered(await text({ message, placeholder: 'As in 2,5-7, or empty for none' })) ?? '',
    rows,
  );
  if (await agrees(`Write ${counted(rows.length - strike.length, 'row')}?`, false)) return strike;
  throw new Cancelled();
}
