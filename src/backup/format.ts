import { z } from 'zod';

/** A backup is JSON Lines under gzip, as docs/backup.md describes. Every later version must read what is written here. */

export const FORMAT = 1;

/** Format 2 is this line, and then a file of format 1, encrypted. */
export const ENCRYPTED_FORMAT = 2;
export const ENCRYPTED_START = `{"wbt_backup":${ENCRYPTED_FORMAT}}\n`;

export const headerSchema = z.object({
  wbt_backup: z.literal(FORMAT),
  version: z.string(),
  created_at: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), sha256: z.string() })).min(1),
  /** Of the vault's key, which the secrets in the tables are sealed by. */
  key_id: z.string().optional(),
  passphrase: z.object({ salt: z.string(), sealed_key: z.string() }).optional(),
});

/** A table's rows follow its line as lists, and a file's content as texts in base64. */
export const sectionSchema = z.union([
  z.object({ settings: z.record(z.string(), z.unknown()) }),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ file: z.string() }),
]);

export const endSchema = z.object({ end: z.object({ sha256: z.string(), hmac: z.string().optional() }) });

export type Header = z.output<typeof headerSchema>;
export type Section = z.output<typeof sectionSchema>;
export type End = z.output<typeof endSchema>['end'];
