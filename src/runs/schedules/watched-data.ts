import { pathOfDownload } from '../../access/downloads.js';
import { filesIn, readFileUri } from '../../base/downloaded-file.js';
import type { Home } from '../../base/home.js';
import { sha256OfFile } from '../../base/sha256.js';
import { stepsOf } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import type { Run } from '../../store/runs.js';
import { watchedDataOf } from '../../store/schedules.js';
import type { Dispatcher } from '../dispatcher.js';
import { compareData } from './data-changes.js';

/** A file may have been deleted by the time of the next run, so its digest is kept in the data. */
async function withDigests(home: Home, data: Values): Promise<Values> {
  const copy = structuredClone(data);
  for (const file of filesIn(copy)) {
    const place = 'sha256' in file ? undefined : readFileUri(file.uri ?? '');
    const path = place && (await pathOfDownload(home, place.run_id, place.name));
    if (path) Object.assign(file, { sha256: await sha256OfFile(path) });
  }
  return copy;
}

/** Compares a run that has succeeded with what its schedule knew. */
export async function changesOf(
  dispatcher: Dispatcher,
  scheduleId: string,
  run: Run,
): Promise<ReturnType<typeof compareData>> {
  const { db, home } = dispatcher.services;
  const definition = await dispatcher.definitionOf(run);
  const steps = definition ? stepsOf(definition) : [];
  const known = await watchedDataOf(db, scheduleId);
  return compareData(known && (await withDigests(home, known)), {
    ...run.result,
    data: await withDigests(home, run.result?.data ?? {}),
    onlyNew: steps.flatMap((step) => (step.do === 'collect' && step.only_new ? step.name : [])),
  });
}
