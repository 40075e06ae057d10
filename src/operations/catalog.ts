import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { jsonBytes } from '../base/json.js';
import { LIMITS } from '../base/limits.js';
import { closed } from '../base/schema.js';
import { detailsOf } from '../catalog/describe.js';
import { changesPage, searchPage } from '../catalog/listing.js';
import { partsUsedBy } from '../catalog/parts.js';
import { changeMode, requireRevision, revertTo } from '../catalog/revisions.js';
import { modeOf } from '../catalog/state.js';
import { toolLimit } from '../catalog/tool-limit.js';
import { changeWarnings, removalWarning } from '../catalog/users.js';
import { asWritten, definitionSchema } from '../definition/definition.js';
import { stopping } from '../runs/stopping.js';
import { type Learning, type Revision, revisionsOf } from '../store/wbts.js';
import { operation, ownerOperation } from './operation.js';

const nameOrId = z.string().describe('Its name or id.');
const named = closed({ wbt: nameOrId });

export const revisionNumber = z.int().min(1);

export const searchArguments = {
  q: z.string().max(500).optional().describe('Words to search for; the best match comes first.'),
  pattern: z.string().max(500).optional().describe('A regular expression for the name or description.'),
  limit: z.int().min(1).max(200).optional(),
  offset: z.int().min(0).optional(),
};

export const list = operation({
  name: 'wbt_list',
  description:
    'List the web-based tools (WBTs) that have been taught: id, description, mode, health, inputs, outputs, pages and fields.',
  input: closed({
    ...searchArguments,
    changed_since: z
      .string()
      .max(200)
      .optional()
      .describe('The "cursor" of an earlier result, or "0" for all: gives only what changed or was removed since.'),
  }),
  effect: 'reads',
  who: 'anyone',
  command: 'list',
  async run({ services: { catalog }, caller }, { q, pattern, limit = 50, offset = 0, changed_since }) {
    const limits = { limit, characters: caller.isOwner ? Number.POSITIVE_INFINITY : LIMITS.resultCharacters - 500 };
    if (changed_since === undefined) return { body: await searchPage(catalog, { q, pattern, offset }, limits) };
    if (q || pattern || offset > 0) {
      throw new WbtError(
        'invalid_arguments',
        'changed_since cannot go with q, pattern or offset, which would let changes slip by.',
        'For the next page, give the "cursor" of the last one as changed_since.',
      );
    }
    return { body: changesPage(catalog, changed_since, limits) };
  },
});

export const get = operation({
  name: 'wbt_get',
  description:
    'Describe one WBT: all that wbt_list gives, with the JSON Schema of its parameters and the sites it acts on.',
  input: named,
  effect: 'reads',
  who: 'anyone',
  command: 'show',
  run: async ({ services }, { wbt }) => ({ body: detailsOf(services.catalog, services.catalog.get(wbt)) }),
});

function exported({ definition, learnt, patterns }: Revision): ReturnType<typeof asWritten> & Partial<Learning> {
  const written = asWritten(definition);
  // What has been learnt can be learnt again, and must not make the file too large to import.
  const isKept = Object.keys(learnt).length > 0 && jsonBytes([written, learnt]) < LIMITS.definitionBytes / 2;
  const hasPatterns = Object.keys(patterns).length > 0;
  return { ...written, learnt: isKept ? learnt : undefined, patterns: hasPatterns ? patterns : undefined };
}

/** The file holds the WBTs that it uses too, as they are now. */
export const exportWbt = ownerOperation({
  name: 'export',
  input: closed({ wbt: nameOrId, revision: revisionNumber.optional() }),
  effect: 'reads',
  command: 'export',
  async run({ services }, { wbt, revision }) {
    const current = services.catalog.get(wbt);
    const own = await requireRevision(services.db, current, revision ?? current.revision);
    const used = partsUsedBy(services.catalog, own.definition).filter(({ id }) => id !== current.id);
    const parts = await Promise.all(used.map((part) => requireRevision(services.db, part, part.revision)));
    return { body: { ...exported(own), parts: parts.length > 0 ? parts.map(exported) : undefined } };
  },
});

export const pin = ownerOperation({
  name: 'pin',
  input: closed({ wbt: nameOrId, pinned: z.boolean() }),
  effect: 'records',
  command: 'pin',
  async run({ services: { catalog, settings } }, { wbt, pinned }) {
    const { id, name } = catalog.get(wbt);
    await catalog.pin(id, pinned);
    const most = toolLimit(settings);
    const listed = catalog.featured(most).some((tool) => tool.id === id);
    const full = `It is not listed: the setting listed_tools leaves room for ${most}, and earlier pins come first. wbt_executor runs it all the same.`;
    return { body: { id, name, pinned, listed, next: pinned && !listed ? full : undefined } };
  },
});

export const listRevisions = ownerOperation({
  name: 'revisions',
  input: named,
  effect: 'reads',
  command: 'revisions',
  async run({ services }, { wbt }) {
    const { id, name } = services.catalog.get(wbt);
    const entries = await revisionsOf(services.db, id);
    const revisions = entries.map((entry) => ({ ...entry, created_at: entry.created_at.toISOString() }));
    return { body: { id, name, revisions } };
  },
});

export const revert = ownerOperation({
  name: 'revert',
  input: closed({ wbt: nameOrId, revision: revisionNumber }),
  effect: 'records',
  command: 'revert',
  async run({ services, caller }, args) {
    const wbt = services.catalog.get(args.wbt);
    const { definition } = await requireRevision(services.db, wbt, args.revision);
    const warning = changeWarnings(services.catalog, definition, wbt.name).join('\n') || undefined;
    const { id, name, revision } = await revertTo(services, wbt, args.revision, caller.name);
    return { body: { id, name, revision, warning } };
  },
});

/** Say whether an agent's runs of a WBT wait for approval. A change is a new revision. */
export const setMode = ownerOperation({
  name: 'mode',
  input: closed({ wbt: nameOrId, wbt_automation_mode: definitionSchema.shape.wbt_automation_mode }),
  effect: 'records',
  command: 'mode',
  async run({ services, caller }, { wbt, wbt_automation_mode }) {
    const before = services.catalog.get(wbt);
    const change = (): Promise<unknown> => changeMode(services, before, wbt_automation_mode, caller.name);
    const stopped = await stopping(services.dispatcher, ({ wbt_id }) => wbt_id === before.id, change);
    const { id, name, revision, untested } = services.catalog.get(before.id);
    const parts = partsUsedBy(services.catalog, before.definition).filter((part) => modeOf(part) === 'supervised');
    const warning =
      wbt_automation_mode === 'autonomous' && parts.length > 0
        ? `Its runs still wait for approval, as it uses the supervised ${parts.map((part) => part.name).join(', ')}.`
        : undefined;
    return { body: { id, name, revision, wbt_automation_mode, untested: untested || undefined, warning, ...stopped } };
  },
});

export const remove = ownerOperation({
  name: 'remove',
  input: named,
  effect: 'records',
  command: 'remove',
  async run({ services }, { wbt }) {
    const { id, name } = services.catalog.get(wbt);
    const stopped = await stopping(
      services.dispatcher,
      ({ wbt_id }) => wbt_id === id,
      () => services.catalog.remove(id),
    );
    return { body: { id, name, removed: true, warning: removalWarning(services.catalog, name), ...stopped } };
  },
});
