import type { NotNull } from 'drizzle-orm';
import { type AnyPgColumn, customType, timestamp } from 'drizzle-orm/pg-core';

/** PostgreSQL refuses NUL and lone surrogates, and pages have both. They become U+FFFD, so that no record is lost. */

export const text = customType<{ data: string }>({
  dataType: () => 'text',
  toDriver: (value) => value.replace(/\0|\p{Surrogate}/gu, '\ufffd'),
});

function storable(value: object): string {
  return JSON.stringify(value).replace(/\\(\\|u0000|ud[89a-f][\da-f]{2})/g, (match) =>
    match === '\\\\' ? match : '\ufffd',
  );
}

/** For objects and lists only: a jsonb string that looks like a number does not survive the driver. */
export const jsonb = customType<{ data: object; driverData: string }>({ dataType: () => 'jsonb', toDriver: storable });

/** Unlike jsonb it keeps the order of keys, which is that of a table's columns and of a form's fields. */
export const json = customType<{ data: object; driverData: string }>({ dataType: () => 'json', toDriver: storable });

export function moment(): ReturnType<typeof timestamp<'date'>> {
  return timestamp({ withTimezone: true, mode: 'date' });
}

/** The id of a row of another table, which must exist. */
export function reference(
  column: () => AnyPgColumn,
  actions?: { onDelete: 'cascade' },
): NotNull<ReturnType<typeof text>> {
  return text().notNull().references(column, actions);
}
