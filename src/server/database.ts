import { upgrade } from '../backup/upgrade.js';
import { type Home, markVersion } from '../base/home.js';
import { makeCurrent, takeCurrentDatabase } from '../store/current-database.js';
import type { Database } from '../store/database.js';

/** The home's database, brought to this version's schema. */
export async function openDatabase(home: Home): Promise<Database> {
  const database = await takeCurrentDatabase(home);
  try {
    await upgrade(home, database);
    await makeCurrent(home, database);
    markVersion(home);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
