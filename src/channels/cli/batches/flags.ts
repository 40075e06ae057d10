import { InvalidArgumentError, Option } from 'commander';
import { SEND_OR_SKIP, SHOWN_OR_STORED } from '../../../runs/batches/questions.js';
import { collectOption } from '../parameters.js';

function rowNumbers(list: string): number[] {
  if (!/^\s*[1-9]\d{0,8}(\s*,\s*[1-9]\d{0,8})*\s*$/.test(list)) throw new InvalidArgumentError('Write it like 4,7.');
  return list.split(',').map(Number);
}

/** The flags that mean something only with --each. */
export function eachFlags(): Option[] {
  return [
    new Option('--column <heading=input>', 'the input that a column gives; "HEADING=" leaves it out').argParser(
      collectOption,
    ),
    new Option('--sheet <name>', 'the sheet of a workbook'),
    new Option('--encoding <name>', 'of a text that is not Unicode, such as windows-1250'),
    new Option('--rounded <which>', 'for numbers that are shown rounded').choices(SHOWN_OR_STORED),
    new Option('--hidden <what>', 'for hidden and filtered rows').choices(SEND_OR_SKIP),
    new Option('--totals <what>', 'for rows that look like totals').choices(SEND_OR_SKIP),
    new Option('--changed <what>', 'for rows that may be corrections of written ones').choices(SEND_OR_SKIP),
    new Option('--repeats <what>', "for a new file's rows that were written before").choices(SEND_OR_SKIP),
    new Option('--send-rows <numbers>', 'rows to send although --changed or --repeats says skip').argParser(rowNumbers),
    new Option('--again', 'send the rows that were sent before, too'),
    new Option('--results <file>', 'where the results go, as CSV; by default beside the file'),
  ];
}
