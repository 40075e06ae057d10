/** Telling a total from a value that is calculated for its own row. */

const AGGREGATE = /\b(SUM|SUMIFS?|SUMPRODUCT|SUBTOTAL|AGGREGATE|AVERAGE(IFS?)?)\(/i;
const AREA = /(?<![\w.])\$?([A-Z]{1,3})\$?(\d+)(?::\$?([A-Z]{1,3})\$?(\d+))?(?![\w(])/g;
/** `Orders[Amount]` is a whole column of a table, and `[@Amount]` or `[#This Row]` one cell of it. */
const TABLE_COLUMN = /\[[^\]]+\]/;
const OWN_ROW_OF_TABLE = /\[@|#This Row/i;

function columnOf(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/**
 * Whether a formula, as Excel writes it, adds up other rows of its sheet. A running balance and a share of the total
 * use their own row too, and the next number or day uses one cell above. `row` counts from 1, and `column` from 0.
 */
export function addsUpOtherRows(formula: string, row: number, column: number): boolean {
  const code = formula.replace(/"[^"]*"/g, '');
  if (code.includes('!') || OWN_ROW_OF_TABLE.test(code)) return false;
  const areas = [...code.matchAll(AREA)].map(([, left = '', top, right = left, bottom = top]) => ({
    top: Number(top),
    bottom: Number(bottom),
    isInColumn: columnOf(left) <= column && column <= columnOf(right),
  }));
  if (areas.some(({ top, bottom }) => top <= row && row <= bottom)) return false;
  if (!AGGREGATE.test(code)) return /^[\s+$A-Z\d]+$/.test(code) && areas.filter((area) => area.isInColumn).length > 1;
  return (
    TABLE_COLUMN.test(code) || areas.some(({ top, bottom, isInColumn }) => isInColumn || (top < bottom && bottom < row))
  );
}
