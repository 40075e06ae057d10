import { open, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { headline, systemCode, WbtError } from '../../../base/errors.js';
import { writeAtomically } from '../../../base/files.js';
import { isResultsFile } from '../../../runs/batches/results.js';

const START_BYTES = 200;

/** A dry run has a file of its own, so that it does not replace the record of what was written. */
export function resultsPathFor(input: string, isDry: boolean): string {
  const { dir, name } = parse(input);
  return join(dir, `${name}.${isDry ? 'preview' : 'results'}.csv`);
}

async function holdsResults(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES)).finally(() => file.close());
  return bytesRead === 0 || isResultsFile(buffer.toString());
}

async function objectionTo(path: string, input: string | undefined): Promise<string | undefined> {
  const [there, source] = await Promise.all([path, input ?? ''].map((each) => stat(each).catch(() => undefined)));
  if (there && there.ino === source?.ino && there.dev === source.dev) return 'it is the file with the rows';
  if (there && !(there.isFile() && (await holdsResults(path)))) return 'it holds something else than earlier results';
  const probe = `${path}.${process.pid}.tmp`;
  await writeFile(probe, '', { mode: 0o600 });
  await rm(probe);
  return undefined;
}

/** Finds out before anything is sent that the results can be kept there. Only earlier results are ever replaced. */
export async function claimResultsFile(wanted: string, input?: string): Promise<string> {
  const path = await realpath(wanted).catch(() => resolve(wanted));
  const objection = await objectionTo(path, input).catch((error) =>
    systemCode(error) === 'ENOENT' ? 'there is no such folder' : `it cannot be written (${systemCode(error)})`,
  );
  if (objection === undefined) return path;
  const message = `The results cannot go to ${wanted}: ${objection}.`;
  throw new WbtError('invalid_arguments', message, 'Name another place with --results FILE.');
}

/** Returns what went wrong and does not throw, so that a failed save does not stop the command from following the batch. */
export function saveResults(path: string, csv: string): string | undefined {
  try {
    writeAtomically(path, csv);
    return undefined;
  } catch (error) {
    return headline(error);
  }
}
