import { z } from 'zod';
import { ASSISTANT_CLIENT, requireRight } from '../access/caller.js';
import type { Deadline } from '../base/deadline.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { checkerOf, UnusableSchema } from '../base/json-schema.js';
import { closed } from '../base/schema.js';
import { definitionSchema } from '../definition/definition.js';
import { inputSchema } from '../definition/inputs.js';
import { wbtNameSchema } from '../definition/names.js';
import { requireSmall } from '../runs/admission.js';
import { cancelExpired } from '../runs/cancellation.js';
import { isFailure } from '../runs/result.js';
import type { Extraction } from '../runs/site-tools/extraction.js';
import { callsOf, definitionOf, type Plan, planSchema, requireSoundPlan } from '../runs/site-tools/plan.js';
import { requireShare } from '../runs/site-tools/shares.js';
import type { Share } from '../store/shared-sites.js';
import { examplesOf, requireExamples } from '../teaching/guided/examples.js';
import { savePlan } from '../teaching/save-plan.js';
import { pursueGoal } from './extract-goal.js';
import { type ExtractionResult, reportOn, STILL_RUNNING } from './extract-report.js';
import { type Call, operation, type Reply } from './operation.js';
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

const input = closed({
  site: siteArgument,
  plan: planSchema.optional().meta({
    description:
      'Like [{"tool":"search","input":{"q":"x"},"name":"found"},{"tool":"details","input":{"id":"{{found.items.0.id}}"}}].',
    outline: OBJECTS,
  }),
  goal: z.string().trim().min(1).max(2000).optional().describe("In place of plan: for the owner's model to plan."),
  output_schema: z.record(z.string(), z.unknown()),
  save_as: wbtNameSchema.optional().describe('If it works, save it as a WBT of this name.'),
  description: definitionSchema.shape.description.optional().describe('Of that WBT.'),
  inputs: z
    .array(inputSchema)
    .meta({ description: 'Of that WBT, as in wbt_creator. {{name}} in the plan is its "example".', outline: OBJECTS })
    .optional(),
  idempotency_key: idempotencyKey.describe('A new one runs the writes of a plan that worked again.'),
});

interface Trial extends Omit<z.output<typeof input>, 'plan'> {
  share: Share;
  check: Extraction['check'];
  deadline: Deadline;
}

async function tryPlan(call: Call, { share, check, deadline, ...args }: Trial, plan: Plan): Promise<ExtractionResult> {
  const { services, caller } = call;
  const { save_as, description, inputs = [], idempotency_key: key } = args;
  const calls = callsOf(plan);
  const definition = definitionOf(share, calls, inputs);
  requireSoundPlan(definition);
  requireExamples(definition, calls);
  await cancelExpired(services.dispatcher);
  const values = examplesOf(definition);
  const extraction = { caller, site: share.origin, calls, values, check, key, isSaving: Boolean(save_as) };
  const progress = await services.extractions.follow(fingerprint([caller.name, args, plan]), extraction, deadline);
  const body = progress ? await reportOn(call, share, progress, deadline) : STILL_RUNNING;
  if (!progress || !save_as || body.status !== 'succeeded') return body;
  const tried = calls.map((step, index) =>
    progress.made[index]?.run.written === 'no' ? step : { ...step, writes: true },
  );
  const worked = definitionOf(share, tried, inputs);
  const saved = await savePlan(services.creator, caller, {
    ...worked,
    name: save_as,
    description: description ?? worked.description,
  });
  return { ...body, saved, next: [body.next, saved.next].filter(Boolean).join(' ') };
}

export const extractToSchema = operation({
  name: 'wbt_extract',
  description:
    "Call a shared site's tools in order, and check the last answer against a JSON Schema. On a mismatch you get the errors and the tools: call again with the plan repaired. A step that wrote is not run again.",
  input,
  effect: 'acts',
  who: 'run',
  command: 'site extract',
  async run(asked, { plan, ...args }): Promise<Reply<ExtractionResult>> {
    const { services } = asked;
    // A model's plan has an agent's rights, even where the owner gave the goal.
    const caller = args.goal && asked.caller.isOwner ? await services.clients.builtIn(ASSISTANT_CLIENT) : asked.caller;
    const call = { ...asked, caller };
    const deadline = deadlineFor(call);
    if ((plan === undefined) === (args.goal === undefined))
      throw new WbtError('invalid_arguments', 'Give exactly one of "plan" and "goal".');
    requireSmall({ plan, ...args });
    if (args.save_as) requireRight(caller, 'teach');
    if (args.save_as) services.catalog.requireFreeName(args.save_as, '');
    const share = await requireShare(services.db, caller, args.site);
    const trial = { ...args, share, check: await checkOf(args.output_schema), deadline };
    const body = plan
      ? await tryPlan(call, trial, plan)
      : await pursueGoal(call, { share, args, deadline, tryPlan: (proposed) => tryPlan(call, trial, proposed) });
    return { body, isError: isFailure(body.status) };
  },
});
