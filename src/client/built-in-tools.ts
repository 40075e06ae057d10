import { existsSync, readFileSync } from 'node:fs';
import { databaseUrlOf } from '../base/database-url.js';
import type { Home } from '../base/home.js';
import { packageFile } from '../base/installation.js';
import type { Tool } from '../operations/tools.js';

/** The tools of a home that has no database yet, which takes seconds to make. The build writes them down. */
export function toolsOfEmptyHome(home: Home): Tool[] | undefined {
  if ([home.database, home.currentFile].some(existsSync) || databaseUrlOf(home) !== undefined) return undefined;
  return JSON.parse(readFileSync(packageFile('dist/built-in-tools.json'), 'utf8'));
}
