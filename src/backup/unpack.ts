import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { parsedIfJson } from '../base/json.js';
import type { Db } from '../store/database.js';
import type { Table } from '../store/dump.js';
import { insertRows } from '../store/load.js';
import { sectionSchema } from './format.js';
import { damagedBackup, type Inspected, readBackup } from './read-archive.js';

export interface Unpacked {
  settings: Record<string, unknown>;
  rows: Record<string, number>;
  /** Their paths inside the folder. */
  files: string[];
  /** Tables and columns that no migration makes, such as a person's own. */
  leftOut: string[];
}

/** Where the lines of a section go. */
interface Sink {
  take(line: string): Promise<void> | void;
  end?(): Promise<void> | void;
}

const BATCH_CHARACTERS = 2_000_000;

function tableSink(db: Db, table: Table, columns: string[], { rows }: Unpacked): Sink {
  let lines: string[] = [];
  let characters = 0;
  const end = async (): Promise<void> => {
    if (lines.length > 0) await insertRows(db, table, columns, lines);
    rows[table.name] = (rows[table.name] ?? 0) + lines.length;
    [lines, characters] = [[], 0];
  };
  return {
    async take(line) {
      lines.push(line);
      characters += line.length;
      if (characters > BATCH_CHARACTERS) await end();
    },
    end,
  };
}

function fileSink(path: string): Sink {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { mode: 0o600 });
  return {
    take: (line) => appendFileSync(path, Buffer.from(JSON.parse(line), 'base64')),
    end: () => appendFileSync(path, '', { flush: true }),
  };
}

/** Puts a backup's rows into the tables and its files into the folder. It throws unless the file is still as inspected. */
export async function unpack(backup: Inspected, db: Db, tables: Table[], folder: string): Promise<Unpacked> {
  const { path, end } = backup;
  const unpacked: Unpacked = { settings: {}, rows: {}, files: [], leftOut: [] };
  const begin = (line: string): Sink | undefined => {
    const section = sectionSchema.safeParse(parsedIfJson(line)).data;
    if (!section) throw damagedBackup(path);
    if ('settings' in section) {
      unpacked.settings = section.settings;
      return undefined;
    }
    if ('file' in section) {
      const file = resolve(folder, section.file);
      if (!file.startsWith(folder + sep)) throw damagedBackup(path);
      unpacked.files.push(file.slice(folder.length + 1));
      return fileSink(file);
    }
    const table = tables.find(({ name }) => name === section.table);
    const unknown = section.columns.filter((column) => !table?.columns.some(({ name }) => name === column));
    unpacked.leftOut.push(...(table ? unknown.map((column) => `${table.name}.${column}`) : [section.table]));
    return table && tableSink(db, table, section.columns, unpacked);
  };
  let sink: Sink | undefined;
  const read = await readBackup(backup, async (line) => {
    if (!line.startsWith('{')) return sink?.take(line);
    await sink?.end?.();
    sink = begin(line);
  });
  await sink?.end?.();
  if (read.end.sha256 !== end.sha256) throw damagedBackup(path);
  return unpacked;
}
