import { z } from 'zod';
import { decodeText } from '../base/decode-text.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { parseLenientJson } from '../base/lenient-json.js';
import { closed } from '../base/schema.js';
import { differencesBetween } from '../catalog/differences.js';
import { outlineOf } from '../catalog/outline.js';
import { supposing } from '../catalog/parts.js';
import { requireRevision } from '../catalog/revisions.js';
import { removalWarning, usersInWords } from '../catalog/users.js';
import { type Definition, stepsOf } from '../definition/definition.js';
import { draftRow } from '../store/drafts.js';
import { wholeOf } from '../store/parts.js';
import type { OwnerRequest } from '../store/requests.js';
import { asDraft } from '../teaching/guided/draft.js';
import { inputsUsedBy } from '../teaching/guided/examples.js';
import { planImport } from '../teaching/import/definition-file.js';
import { revisionNumber } from './catalog.js';
import { ownerOperation, type Services } from './operation.js';

interface Subject {
  definition: Definition;
  /** What it is compared with. */
  earlier?: Definition;
  untested: boolean;
  /** Of a file: what `import` takes, and the parts that would be published with it. */
  written?: unknown;
  parts?: Definition[];
  /** What is odd about it, and what it means for the WBTs that use it. */
  warnings?: string[];
}

async function ofRevision(
  { db, catalog }: Services,
  name: string,
  number?: number,
  against?: number,
): Promise<Subject> {
  const wbt = catalog.get(name);
  const { definition, untested } = await requireRevision(db, wbt, number ?? wbt.revision);
  const earlier = against === undefined ? undefined : await requireRevision(db, wbt, against);
  const warnings = against === wbt.revision ? usersInWords(catalog, definition, wbt.name) : undefined;
  return { definition, untested, earlier: earlier?.definition, warnings };
}

/** Only what has the request's fingerprint is given, so the owner reads exactly what a yes would publish. */
async function ofPublication({ db, catalog }: Services, { subject }: OwnerRequest): Promise<Subject> {
  const row = await draftRow(db, subject.draft_id ?? '');
  if (row) {
    const { work, wbt_id } = asDraft(row).state;
    const inputs = inputsUsedBy(work.definition, [...stepsOf(work.definition), ...work.definition.verify]);
    const definition = { ...work.definition, inputs, pages: work.definition.pages.filter(({ steps }) => steps[0]) };
    const untested = [false, true].find((guess) => fingerprint([definition, guess]) === subject.fingerprint);
    const earlier = catalog.find(wbt_id)?.definition;
    const warnings = usersInWords(catalog, definition, earlier?.name);
    if (untested !== undefined) return { definition, untested, earlier, warnings };
  }
  throw new WbtError('conflict', 'The draft has changed since this was asked.', 'The agent must ask again.');
}

async function ofRequest(services: Services, id: string): Promise<Subject> {
  const request = await services.requests.waiting(id);
  if (request.kind === 'publish') return ofPublication(services, request);
  const { run_id, wbt_id, revision, change } = request.subject;
  if (change?.action === 'publish')
    return {
      definition: change.definition,
      untested: false,
      warnings: usersInWords(services.catalog, change.definition),
    };
  if (change?.action === 'revert') return ofRevision(services, wbt_id ?? '', change.revision, revision);
  const run = run_id === undefined ? undefined : await wholeOf(services.db, await services.dispatcher.get(run_id));
  const concerned = run?.wbt_id ?? wbt_id;
  if (concerned === undefined) throw new WbtError('not_found', `Request ${id} is not about a WBT.`);
  const subject = await ofRevision(services, concerned, revision);
  if (run?.account) return { ...subject, definition: { ...subject.definition, account: run.account } };
  const warning = change?.action === 'remove' && removalWarning(services.catalog, subject.definition.name);
  return warning ? { ...subject, warnings: [warning] } : subject;
}

async function ofFile(services: Services, base64: string): Promise<Subject> {
  const written = parseLenientJson(decodeText(Buffer.from(base64, 'base64')));
  const { main, parts, warnings } = await planImport(services, written);
  const { definition } = main;
  const earlier = services.catalog.find(definition.name)?.definition;
  return { definition, earlier, untested: false, written, warnings, parts: parts.map((part) => part.definition) };
}

const input = closed({
  wbt: z.string().optional().describe('Its name or id.'),
  revision: revisionNumber.optional(),
  against: revisionNumber.optional().describe('The revision to compare it with.'),
  request_id: z.string().optional().describe('A request to run, publish, revert or remove a WBT.'),
  file: z.base64().optional().describe('The bytes of a definition file.'),
});

function subjectOf(services: Services, args: z.output<typeof input>): Promise<Subject> {
  const { wbt, revision, against, request_id, file } = args;
  if ([wbt, request_id, file].filter((source) => source !== undefined).length !== 1)
    throw new WbtError('invalid_arguments', 'Give exactly one of "wbt", "request_id" and "file".');
  if (wbt !== undefined) return ofRevision(services, wbt, revision, against);
  return request_id === undefined ? ofFile(services, file ?? '') : ofRequest(services, request_id);
}

/** Say in sentences what a WBT, a request or a file would do, and how it differs from what it replaces. */
export const outline = ownerOperation({
  name: 'outline',
  input,
  effect: 'reads',
  command: 'show',
  async run({ services }, args) {
    const { definition, earlier, untested, written, warnings, parts = [] } = await subjectOf(services, args);
    const catalog = supposing(services.catalog, parts);
    const compared = (later: Definition, before?: Definition) => ({
      ...outlineOf(catalog, later),
      differences: before && differencesBetween(before, later),
    });
    const ofParts = parts.map((part) => ({
      ...compared(part, services.catalog.find(part.name)?.definition),
      untested: false as boolean,
    }));
    return { body: { ...compared(definition, earlier), untested, definition: written, warnings, parts: ofParts } };
  },
});
