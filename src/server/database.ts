import type { Home } from '../base/home.js';
import { type Database, takeDatabase } from '../store/database.js';
import { migrate } from '../store/migrations.js';

/** The home's database, brought to this version's schema. */
export async function openDatabase(home: Home): Promise<Database> {
  const database = await takeDatabase(home);
  await migrate(database.db);
  return database;
}
