import { z } from 'zod';
import { parsedIfJson } from '../../base/json.js';
import { originOf } from '../../base/origin.js';
import { closed } from '../../base/schema.js';

const ACTION_TYPES = ['submit', 'click', 'navigate', 'wait', 'keyboard'] as const;
const MOST_ACTIONS = 50;
const MOST_SECONDS = 300;
const ADDRESS = 'a whole address that starts with http:// or https://, with no password in it';
const KEY =
  /^((control|ctrl|shift|alt|meta|cmd)\+)*([!-~]|enter|return|tab|esc(ape)?|space|backspace|delete|insert|home|end|Page(Up|Down)|(arrow)?(up|down|left|right)|f([1-9]|1[0-2]))$/i;

function isAddress(url: string): boolean {
  return originOf(url) !== undefined && new URL(url).password === '';
}

function isSeconds(text: string): boolean {
  return Number(text) >= 0 && Number(text) <= MOST_SECONDS;
}

const TARGETS: Record<(typeof ACTION_TYPES)[number], [fits: (target: string) => boolean, wanted: string]> = {
  submit: [() => true, ''],
  click: [(target) => target !== '', 'the label or CSS selector of what to click'],
  navigate: [isAddress, ADDRESS],
  wait: [isSeconds, `a number of seconds, at most ${MOST_SECONDS}`],
  keyboard: [(target) => KEY.test(target), 'one key, such as Enter, Tab, Escape or Control+s'],
};

/** Models write "0.5" and "false" as readily as 0.5 and false, and null for what they leave out. */
function leniently<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === 'string' ? parsedIfJson(value) : (value ?? undefined)), schema);
}

const actionSchema = closed({
  type: z.enum(ACTION_TYPES),
  target: z
    .union([z.string().max(2000), z.number()], 'This must be text.')
    .nullish()
    .transform((target) => String(target ?? '').trim()),
  delay: leniently(z.number().min(0).max(MOST_SECONDS).default(0)).default(0),
  required: leniently(z.boolean().default(true)).default(true),
  dialog: z.enum(['accept', 'dismiss']).optional(),
}).superRefine(({ type, target, delay }, context) => {
  const [fits, wanted] = TARGETS[type];
  if (fits(target) && (type !== 'wait' || target !== '' || delay > 0)) return;
  context.addIssue({ code: 'custom', path: ['target'], message: `For "${type}", this must be ${wanted}.` });
});

const ACTION_OUTLINE = {
  type: 'object',
  properties: {
    type: { type: 'string', enum: ACTION_TYPES },
    target: { type: 'string' },
    delay: { type: 'number', description: 'Seconds to wait first.' },
    required: { type: 'boolean', description: 'False: go on if it cannot be done.' },
    dialog: { type: 'string', enum: ['accept', 'dismiss'], description: 'The answer to a confirm box that it opens.' },
  },
  required: ['type'],
};

const actionList = z
  .array(actionSchema, 'This must be a list of actions, or that list as JSON text.')
  .max(MOST_ACTIONS);

/** JSON text has been parsed by now, so of all texts only an empty one is still of use. */
const actionsSchema = z
  .preprocess(
    (value) => (value === null || (typeof value === 'string' && value.trim() === '') ? [] : value),
    actionList,
  )
  .meta({ outline: { anyOf: [{ type: 'array', items: ACTION_OUTLINE }, { type: 'string' }] } });

/** A voice agent sends an empty text for what it leaves out. */
const textOrNone = z
  .string()
  .transform((text) => text.trim() || undefined)
  .optional();

export const workflowKeys = {
  field_name: z
    .string()
    .trim()
    .min(1)
    .max(1000)
    .describe('What a person would call the field: its label, or its name.'),
  field_value: z
    .union([z.string().max(100_000), z.number(), z.boolean()], 'Give text, a number, or true or false.')
    .describe('The text, the option to choose, or true or false for a checkbox.'),
  actions: actionsSchema.optional().describe('What to do after filling, in order: a list, or that list as JSON text.'),
  max_retries: z.int().min(0).max(10).optional().describe('Tries at finding the field (3). Nothing else is retried.'),
  url: textOrNone
    .refine((url) => url === undefined || isAddress(url), `This must be ${ADDRESS}.`)
    .describe('The page to open first.'),
  tab_id: textOrNone.describe(
    'From an earlier result, to go on with that page as it is; or "lent", for the tab that the person has lent in their Chrome.',
  ),
  account: textOrNone.describe("One of the owner's accounts, to be signed in as."),
};

export type WorkflowAction = z.output<typeof actionSchema>;
export type WorkflowArguments = z.output<z.ZodObject<typeof workflowKeys>> & { idempotency_key?: string };
