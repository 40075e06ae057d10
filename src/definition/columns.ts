import { z } from 'zod';
import { isRecord } from '../base/json.js';
import { closed } from '../base/schema.js';

export const CELL_TYPES = ['text', 'number', 'date', 'link', 'boolean'] as const;
export const DATE_ORDERS = ['day_first', 'month_first'] as const;

const words = z.string().trim().min(1).max(200);

const columnSchema = closed({
  find: words,
  name: words.optional(),
  as: z.enum(CELL_TYPES).optional(),
});

/** `{"total": "Amount"}` and `{"total": {"find": "Amount"}}` are short for the list with those names. */
function asList(columns: unknown): unknown {
  if (!isRecord(columns)) return columns;
  return Object.entries(columns).map(([name, column]) =>
    isRecord(column) ? { find: name, name, ...column } : { find: column, name },
  );
}

export const columnsSchema = z.preprocess(
  asList,
  z
    .array(z.union([words, columnSchema]))
    .min(1)
    .max(100),
);

export type CellType = (typeof CELL_TYPES)[number];
export type DateOrder = (typeof DATE_ORDERS)[number];

export type Column = Required<z.output<typeof columnSchema>>;

export function columnsOf(columns: z.output<typeof columnsSchema> = []): Column[] {
  return columns.map((column) => {
    if (typeof column === 'string') return { find: column, name: column, as: 'text' };
    return { find: column.find, name: column.name ?? column.find, as: column.as ?? 'text' };
  });
}
