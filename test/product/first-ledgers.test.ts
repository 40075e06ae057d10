import { beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../dist/base/installation.js';
import { NOTE_STEPS, PLAN, startNotes, WORKFLOW } from '../fixtures/first-ledgers/site.js';
import { rewritten } from '../support/backups.js';
import { useSite, useWbt } from '../support/fixtures.js';

// A write that release 0.1.0 recorded outside its runs is still not sent again.

const notes = await useSite(startNotes());
const wbt = useWbt({ isFresh: true });

async function addStepsAgain(name: string) {
  const { drafts } = await wbt.operate('wbt_creator', { action: 'status' });
  const { draft_id } = drafts.find((draft) => draft.name === name);
  return wbt.operate('wbt_creator', { action: 'add_steps', draft_id, steps: NOTE_STEPS });
}

beforeAll(async () => {
  // A failed plan binds later ones for a day, so its time is moved to an hour ago.
  const backup = rewritten(packageFile('test/fixtures/first-ledgers/backup.wbt'), (text) =>
    text.replace(/(?<=\\"at\\": )\d{13}/, String(Date.now() - 3_600_000)),
  );
  await wbt.json('restore', wbt.file('backup.wbt', backup), '--without-secrets');
});

test('a test submission that was undone is judged by its stored evidence', async () => {
  const { ok, checks } = await addStepsAgain('saves');
  expect([ok, checks.at(-1).seen]).toEqual([true, expect.stringMatching(/^Not sent again.*The note was saved/)]);
  expect(notes.posts).toEqual([]);
});

test('a test submission in doubt stays in doubt', async () => {
  const { ok, checks } = await addStepsAgain('fails');
  expect([ok, checks.at(-1).seen]).toEqual([false, expect.stringMatching(/^Not sent again.*500/)]);
  expect(notes.posts).toEqual([]);
});

test('the repair of a plan repeats neither its write nor the read before it', async () => {
  const { status, steps } = await wbt.operate('wbt_extract', { ...PLAN, output_schema: { type: 'string' } });
  expect([status, steps.map(({ repeated }) => repeated)]).toEqual(['succeeded', [true, true]]);
  expect(notes.posts).toEqual([]);
});

test('a field workflow keeps its key', async () => {
  expect(await wbt.operate('wbt_execute_field_workflow', WORKFLOW)).toMatchObject({ written: 'yes', repeated: true });
  expect(notes.posts).toEqual([]);
});
