import { z } from 'zod';
import { closed } from '../base/schema.js';
import { definitionInWords } from '../catalog/describe.js';
import { originsOf } from '../definition/definition.js';
import { parseDefinition, parseLearnt } from '../definition/parse.js';
import { creatorArguments } from '../teaching/guided/arguments.js';
import { importDefinition, warningsOf } from '../teaching/import/import.js';
import { operation } from './operation.js';

const creator = operation({
  name: 'wbt_creator',
  description: `WBTC: teach a new web-based tool (WBT), or change one, in conversation with the person. A WBT is a website chore (send a form, or read data) that afterwards runs as one tool call. Each answer is tested at once in a live browser, and each reply's "next" says what to ask and which action follows. Never ask for a password.
Actions: guide (the stages; call it first) · start (name, description, wbt_type, wbt_automation_mode, url) · sign_in · look (describes the page and proposes steps) · add_page (name, description) · add_steps (steps, inputs) · set · undo · test (replays, sending nothing) · publish · edit (wbt) · status (without draft_id: lists drafts) · discard.`,
  input: creatorArguments,
  effect: 'acts',
  who: 'teach',
  command: false,
  async run({ services, caller }, args) {
    const { image, ...body } = await services.creator.handle(caller, args);
    return { body, image, isError: body.error !== undefined };
  },
});

const review = operation({
  name: 'review',
  description: 'Check a definition and say in words what it would do.',
  input: closed({ definition: z.unknown() }),
  effect: 'reads',
  who: 'owner',
  command: 'import',
  async run({ services }, args) {
    const definition = parseDefinition(args.definition);
    await services.sites.refuseForbidden(originsOf(definition));
    const earlier = services.catalog.find(definition.name);
    return {
      body: {
        name: definition.name,
        words: definitionInWords(definition, earlier?.definition),
        replaces: earlier?.revision,
      },
    };
  },
});

const importWbt = operation({
  name: 'import',
  description: 'Publish a definition and allow its origins.',
  input: closed({ definition: z.unknown() }),
  effect: 'records',
  who: 'owner',
  command: 'import',
  async run({ services, caller }, args) {
    const definition = parseDefinition(args.definition);
    const { id, name, revision } = await importDefinition(
      services,
      definition,
      parseLearnt(args.definition),
      caller.name,
    );
    return { body: { id, name, revision, warnings: await warningsOf(services, definition) } };
  },
});

export const TEACHING_OPERATIONS = [creator, review, importWbt] as const;
