import { pathOfDownload } from '../../access/downloads.js';
import { type DownloadedFile, filesIn, isDownloadedFile } from '../../base/downloaded-file.js';
import type { Home } from '../../base/home.js';
import { fingerprint } from '../../base/json.js';
import { sha256OfFile } from '../../base/sha256.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import type { Run } from '../../store/runs.js';

async function contentOf(home: Home, run: Run, { name, bytes }: DownloadedFile): Promise<string> {
  const path = await pathOfDownload(home, run.id, name);
  return path ? sha256OfFile(path) : String(bytes);
}

/**
 * What tells one run's data from another's. A file counts by its content, since its place differs in every run.
 * A list of only new rows is left out: that it has become empty is no change, and that it has rows always is.
 */
export async function digestOf(
  home: Home,
  run: Run,
  definition: Definition | undefined,
): Promise<{ digest: string; hasNewRows: boolean }> {
  const steps = definition ? stepsOf(definition) : [];
  const onlyNew = steps.flatMap((step) => (step.do === 'collect' && step.only_new ? step.name : []));
  const entries = Object.entries(run.result?.data ?? {});
  const compared = Object.fromEntries(entries.filter(([name]) => !onlyNew.includes(name)));
  const contents: string[] = [];
  for (const file of filesIn(compared)) contents.push(await contentOf(home, run, file));
  const withoutFiles = JSON.parse(
    JSON.stringify(compared, (_key, value) => (isDownloadedFile(value) ? 'file' : value)),
  );
  return {
    digest: fingerprint([withoutFiles, contents]),
    hasNewRows: entries.some(([name, rows]) => onlyNew.includes(name) && Array.isArray(rows) && rows.length > 0),
  };
}
