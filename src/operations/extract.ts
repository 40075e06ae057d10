import { z } from 'zod';
import { requireRight } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { checkerOf, UnusableSchema } from '../base/json-schema.js';
import { closed } from '../base/schema.js';
import { definitionSchema } from '../definition/definition.js';
import { inputSchema } from '../definition/inputs.js';
import { wbtNameSchema } from '../definition/names.js';
import { requireSmall } from '../runs/admission.js';
import { cancelExpired } from '../runs/decisions.js';
import { isFailure } from '../runs/result.js';
import type { Extraction } from '../sharing/extraction.js';
import { callsOf, definitionOf, planSchema, requireSoundPlan } from '../sharing/plan.js';
import { savePlan } from '../sharing/saving.js';
import { requireShare } from '../sharing/shares.js';
import { examplesOf, requireExamples } from '../teaching/guided/examples.js';
import { type ExtractionResult, reportOn, STILL_RUNNING } from './extract-report.js';
import { operation, type Reply } from './operation.js';
import { deadlineFor, idempotencyKey } from './runs.js';
import { siteArgument } from './site-tools.js';

const OBJECTS = { type: 'array', items: { type: 'object' } };

async function checkOf(schema: Record<string, unknown>): Promise<Extraction['check']> {
  const refuse = (error: unknown): never => {
    if (!(error instanceof UnusableSchema)) throw error;
    throw new WbtError(
      'invalid_arguments',
      `output_schema: It cannot be used: ${error.message}.`,
      'Mend it and call again.',
    );
  };
  const check = await checkerOf(schema).catch(refuse);
  return (data) => {
    try {
      return check(data);
    } catch (error) {
      return refuse(error);
    }
  };
}

export const extractToSchema = operation({
  name: 'wbt_extract',
  description:
    "Call a shared site's tools in order, and check the last answer against a JSON Schema. On a mismatch you get the errors and the tools: call again with the plan repaired. A step that wrote is not run again.",
  input: closed({
    site: siteArgument,
    plan: planSchema.meta({
      description:
        'Like [{"tool":"search","input":{"q":"x"},"name":"found"},{"tool":"details","input":{"id":"{{found.items.0.id}}"}}].',
      outline: OBJECTS,
    }),
    output_schema: z.record(z.string(), z.unknown()),
    save_as: wbtNameSchema.optional().describe('If it works, save it as a WBT of this name.'),
    description: definitionSchema.shape.description.optional().describe('Of that WBT.'),
    inputs: z
      .array(inputSchema)
      .meta({ description: 'Of that WBT, as in wbt_creator. {{name}} in the plan is its "example".', outline: OBJECTS })
      .optional(),
    idempotency_key: idempotencyKey.describe('A new one runs the writes of a plan that worked again.'),
  }),
  effect: 'acts',
  who: 'run',
  command: 'site extract',
  async run(call, args): Promise<Reply<ExtractionResult>> {
    const { services, caller } = call;
    const { site, plan, output_schema, save_as, description, inputs = [], idempotency_key: key } = args;
    const deadline = deadlineFor(call);
    requireSmall(args);
    if (save_as) requireRight(caller, 'teach');
    if (save_as) services.catalog.requireFreeName(save_as, '');
    const share = await requireShare(services.db, caller, site);
    const calls = callsOf(plan);
    const definition = definitionOf(share, calls, inputs);
    requireSoundPlan(definition);
    requireExamples(definition, calls);
    const check = await checkOf(output_schema);
    await cancelExpired(services.dispatcher);
    const extraction = {
      caller,
      site: share.origin,
      calls,
      values: examplesOf(definition),
      check,
      key,
      isSaving: Boolean(save_as),
    };
    const progress = await services.extractions.follow(fingerprint([caller.name, args]), extraction, deadline);
    const body = progress ? await reportOn(call, share, progress, deadline) : STILL_RUNNING;
    if (!progress || !save_as || body.status !== 'succeeded') return { body, isError: isFailure(body.status) };
    const tried = calls.map((step, index) =>
      progress.made[index]?.run.written === 'no' ? step : { ...step, writes: true },
    );
    const worked = definitionOf(share, tried, inputs);
    const saved = await savePlan(services.creator, caller, {
      ...worked,
      name: save_as,
      description: description ?? worked.description,
    });
    return { body: { ...body, saved, next: [body.next, saved.next].filter(Boolean).join(' ') } };
  },
});
