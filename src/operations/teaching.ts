import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { nameSchema } from '../definition/names.js';
import { creatorArguments } from '../teaching/guided/arguments.js';
import { recordOf } from '../teaching/guided/draft-record.js';
import { pointAtThing, thingsOnPage } from '../teaching/guided/pointing/point.js';
import { importFile, planImport, planInWords } from '../teaching/import/definition-file.js';
import { playback } from '../teaching/import/playback.js';
import { readRecorderFile } from '../teaching/import/recorder-file.js';
import { operation, ownerOperation } from './operation.js';

const creator = operation({
  name: 'wbt_creator',
  description: `WBTC: teach a web-based tool (WBT), or change one, in conversation with the person. A WBT is a website chore (send a form, or read data) that then runs as one tool call. Each answer is tested at once in a live browser, and each reply's "next" says what to ask and which action follows. Never ask for a password.
Actions: guide (the stages; call it first) · start (name, description, wbt_type, wbt_automation_mode, url) · demonstrate (url; the person does the chore once, in place of start and the steps) · sign_in · look (describes the page and proposes steps) · add_page (name, description) · add_steps (steps, inputs) · show_field (as add_steps; the person shows a failed fill) · set · undo · test (replays, sending nothing) · publish · edit (wbt) · status (without draft_id: lists drafts) · discard.`,
  input: creatorArguments,
  effect: 'acts',
  who: 'teach',
  command: false,
  async run({ services, caller }, args) {
    const { image, ...body } = await services.creator.handle(caller, args);
    return { body, image, isError: body.error !== undefined };
  },
});

const draftRecord = ownerOperation({
  name: 'draft_record',
  input: closed({ draft_id: z.string() }),
  effect: 'reads',
  command: 'open',
  async run({ services, caller }, { draft_id }) {
    return { body: await recordOf(services.db, await services.creator.ownDraft(caller, draft_id)) };
  },
});

const draftThings = ownerOperation({
  name: 'draft_things',
  input: closed({
    draft_id: z.string(),
    q: z.string().trim().max(200).default('').describe('Words that they must hold.'),
  }),
  effect: 'reads',
  command: 'open',
  async run({ services }, { draft_id, q }) {
    return { body: { things: await services.creator.onPage(draft_id, (execution) => thingsOnPage(execution, q)) } };
  },
});

const fraction = z.number().min(0).max(1);

/** Say which steps can be made of one thing on a draft's page, with the targets that find it. */
const draftPoint = ownerOperation({
  name: 'draft_point',
  input: closed({
    draft_id: z.string(),
    at: closed({ x: fraction, y: fraction }).optional().describe('A point, in fractions of the live picture.'),
    ref: z.string().optional().describe('In place of a point: a thing from draft_things.'),
    step_id: z.string().optional().describe('A step that is to have the thing as its target.'),
  }),
  effect: 'reads',
  command: 'open',
  async run({ services }, { draft_id, ...indication }) {
    if ((indication.at === undefined) === (indication.ref === undefined))
      throw new WbtError('invalid_arguments', 'Give one of "at" and "ref".');
    const body = await services.creator.onPage(draft_id, (execution, definition) =>
      pointAtThing(execution, definition, indication),
    );
    return { body };
  },
});

/** Begin a draft that mends a broken run's step, testing with that run's parameters; or give the one that is open. */
const draftRepair = ownerOperation({
  name: 'draft_repair',
  input: closed({ run_id: z.string() }),
  effect: 'records',
  command: 'open',
  async run({ services }, { run_id }) {
    return { body: { draft_id: (await services.creator.repair(run_id)).id } };
  },
});

/** Check a definition and say in words what it would do. */
const review = ownerOperation({
  name: 'review',
  input: closed({ definition: z.unknown() }),
  effect: 'reads',
  command: 'import',
  async run({ services }, args) {
    const plan = await planImport(services, args.definition);
    const { name } = plan.main.definition;
    const replaces = services.catalog.find(name)?.revision;
    return { body: { name, words: planInWords(services.catalog, plan), replaces } };
  },
});

const importWbt = ownerOperation({
  name: 'import',
  input: closed({ definition: z.unknown() }),
  effect: 'records',
  command: 'import',
  async run({ services, caller }, args) {
    const plan = await planImport(services, args.definition);
    const { id, name, revision } = await importFile(services, plan, caller.name);
    const parts = plan.parts.length > 0 ? plan.parts.map(({ definition }) => definition.name) : undefined;
    return { body: { id, name, revision, parts, warnings: plan.warnings } };
  },
});

/** Play a file of Chrome's DevTools Recorder up to its first write, and make a draft of it. */
const importRecording = ownerOperation({
  name: 'import_recording',
  input: closed({ recording: z.unknown(), account: nameSchema.optional() }),
  effect: 'acts',
  command: 'import',
  async run({ services, caller }, { recording, account }) {
    const file = readRecorderFile(recording);
    const { image: _image, ...body } = await services.creator.handle(
      caller,
      { action: 'demonstrate', url: file.url, account },
      playback(file),
    );
    return { body };
  },
});

export const TEACHING_OPERATIONS = [
  creator,
  draftRecord,
  draftThings,
  draftPoint,
  draftRepair,
  review,
  importWbt,
  importRecording,
] as const;
