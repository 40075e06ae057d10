import { upgrade } from '../backup/upgrade.js';
import { databaseUrlOf, rememberDatabase } from '../base/database-url.js';
import { type Home, markVersion } from '../base/home.js';
import { type Database, takeDatabase } from '../store/database.js';

/** The home's database, brought to this version's schema. */
export async function openDatabase(home: Home): Promise<Database> {
  const database = await takeDatabase(home);
  try {
    await upgrade(home, database);
    const url = databaseUrlOf(home);
    if (url !== undefined) rememberDatabase(home, url);
    markVersion(home);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
