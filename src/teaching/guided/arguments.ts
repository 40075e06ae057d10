import { z } from 'zod';
import { WbtError } from '../../base/errors.js';
import { closed } from '../../base/schema.js';
import { definitionSchema, originSchema } from '../../definition/definition.js';
import { inputSchema } from '../../definition/inputs.js';
import { nameSchema, valueNameSchema } from '../../definition/names.js';
import { STEP_KINDS, stepSchema } from '../../definition/steps.js';
import { BROWSER_CHOICES } from '../../store/records.js';

type Keys = readonly [required: readonly string[], optional: readonly string[]];

/** The arguments of each action besides `action` and `draft_id`. */
export const ARGUMENTS_OF = {
  guide: [[], []],
  start: [
    ['name', 'description', 'wbt_type', 'wbt_automation_mode'],
    ['url', 'account'],
  ],
  edit: [['wbt'], []],
  look: [[], ['screenshot', 'before', 'into']],
  sign_in: [
    [],
    ['account', 'url', 'browser', 'username_field', 'password_field', 'remember_field', 'code_field', 'steps'],
  ],
  add_page: [['name'], ['description']],
  add_steps: [['steps'], ['inputs', 'skip_submit', 'step_id', 'before', 'into']],
  set: [[], ['name', 'description', 'wbt_automation_mode', 'inputs', 'origins', 'verify', 'rename', 'constants']],
  demonstrate: [[], ['url', 'account']],
  show_field: [['steps'], ['inputs', 'skip_submit', 'step_id', 'before', 'into']],
  undo: [[], []],
  test: [[], []],
  publish: [[], []],
  status: [[], []],
  discard: [[], []],
} as const satisfies Record<string, Keys>;

export type ActionName = keyof typeof ARGUMENTS_OF;

const STEPS_HELP = `Tried in order:
{"do":"navigate","url":"https://…"}
{"do":"click","target":"Orders"} (or "hover"; "drag" also has "to")
{"do":"fill","target":"Due date","value":"{{due}}"} for any field; a checkbox takes true/false, several choices a list
{"do":"each","of":"{{lines}}","add":"Add line","steps":[{"do":"fill","target":"Item","value":"{{item.name}}"}]} fills a form's lines from a "rows" input; "add" is the button that makes one, if any
{"do":"press","key":"Enter"}
{"do":"submit","target":"Save"} REALLY SAVES. Optional: "expect":{"text":"was added"}
{"do":"collect","name":"status","target":"Status"} reads the value beside a label; "as": text, number, date or link
{"do":"collect","name":"orders","target":"Orders","as":"table","columns":[{"find":"Total","name":"total","as":"number"}]} reads a table or cards through all pages ("as":"list" for plain texts). The target is its heading, a column heading or one item's text. Optional: "columns", "limit", "only_new" (a key column: rows that no earlier run returned)
{"do":"each","of":"{{orders}}","steps":[{"do":"click","target":{"row":"{{item.id}}"}},…]} opens every row, to collect more or to submit (a test writes one)
{"do":"download","name":"invoice","target":"Download PDF"} keeps the file; "save_as":NAME also puts it in the download folder
{"do":"check","target":"Status","equals":"Open"} (or "contains", or neither: it is there)
{"do":"call","tool":"search","input":{"q":"{{q}}"},"name":"found"} calls one of the page's "site_tools"; it REALLY SAVES unless that is read-only
{"do":"use","wbt":"TOOL","input":{…},"name":"made"} runs a published WBT
{"do":"if","when":{"text":…},"steps":[…],"otherwise":[…]}
{"do":"wait","text":"Ready"}
A target is a visible label or text, a placeholder, id or name; or {"find","within" (a section),"row" (exact text of a cell; "find" may then be a column heading, or absent),"role","nth"}. Any step may have "description", "optional":true, "dialog":"accept", "when"/"unless":{"text":…}.`;

/** Shown in place of the full union, which is too long for a tool list. The full one still does the checking. */
const STEP_OUTLINE = {
  type: 'object',
  properties: { do: { type: 'string', enum: STEP_KINDS } },
  required: ['do'],
};

const steps = (description: string, items: object): z.ZodOptional<z.ZodArray<typeof stepSchema>> =>
  z
    .array(stepSchema)
    .meta({ description, outline: { type: 'array', items } })
    .optional();

const box = z.string().min(1).optional().describe('sign_in: its label or id, if not found.');

export const creatorArguments = closed({
  action: z.enum(Object.keys(ARGUMENTS_OF) as [ActionName]),
  draft_id: z.string().optional().describe('From start or edit.'),
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('start, set: the tool name, like add_order. add_page: the page name.'),
  description: definitionSchema.shape.description
    .optional()
    .describe('What it does and when to use it; agents choose it by this.'),
  wbt_type: definitionSchema.shape.wbt_type.optional(),
  wbt_automation_mode: definitionSchema.shape.wbt_automation_mode
    .optional()
    .describe('supervised: the owner approves each run. Ask the person.'),
  url: z
    .string()
    .trim()
    .optional()
    .describe('start, demonstrate: where the chore begins. sign_in: its page, if another.'),
  account: nameSchema.optional().describe('start, sign_in, demonstrate: a short name for the login, like office.'),
  wbt: z.string().optional().describe('edit: its name or id.'),
  screenshot: z.boolean().optional().describe('look: add a picture.'),
  browser: z
    .enum(BROWSER_CHOICES)
    .optional()
    .describe("sign_in: own is the person's own Chrome, with its logins; managed is WBT's browser."),
  username_field: box,
  password_field: box,
  remember_field: box,
  code_field: box,
  steps: steps(STEPS_HELP, STEP_OUTLINE),
  inputs: z
    .array(inputSchema)
    .optional()
    .describe(
      'add_steps, set: the parameters that steps use as {{name}}; merged by name. The test uses each "example". Dates are YYYY-MM-DD.',
    ),
  skip_submit: z
    .boolean()
    .optional()
    .describe('add_steps: send nothing. The WBT stays supervised until a run succeeds.'),
  step_id: z.string().optional().describe('add_steps: put the steps in place of this one; an empty list removes it.'),
  before: z.string().optional().describe('add_steps, look: before the step with this id, not at the end.'),
  into: z.string().optional().describe('add_steps, look: at the end of this each or if; or "ID.otherwise".'),
  origins: z
    .array(originSchema)
    .optional()
    .describe("set: further sites that it may act on, such as an embedded form's."),
  rename: z
    .record(z.string(), valueNameSchema)
    .meta({ description: 'set: new names for inputs, as {"old":"new"}.', outline: { type: 'object' } })
    .optional(),
  constants: z.array(z.string()).optional().describe('set: inputs whose example every run is to use.'),
  verify: steps('set: steps that find the saved record again: a navigate, then check steps.', { type: 'object' }),
});

export type CreatorArguments = z.output<typeof creatorArguments>;

const ASK_FOR: Record<string, string> = {
  description: 'what the chore is for',
  wbt_type: 'whether it sends a form (submitting_form) or only reads data (getting_data)',
  wbt_automation_mode: 'whether each run should wait for their approval (supervised) or not (autonomous)',
};

/** An argument that an action would ignore is refused, so that nobody believes that it took effect. */
export function checkArguments({ action, draft_id: _draft, ...given }: CreatorArguments): void {
  const [required, optional]: Keys = ARGUMENTS_OF[action];
  const present = Object.entries(given).flatMap(([key, value]) =>
    value === undefined || value === false ? [] : [key],
  );
  const missing = required.filter((key) => !present.includes(key));
  if (missing.length > 0) {
    const questions = action === 'start' ? missing.flatMap((key) => ASK_FOR[key] ?? []) : [];
    const next =
      questions.length > 0 ? `Ask the person ${questions.join(', and ')}. Then call again.` : 'Add it and call again.';
    throw new WbtError('invalid_arguments', `"${action}" needs ${missing.join(', ')}.`, next);
  }
  const stray = present.filter((key) => !required.includes(key) && !optional.includes(key));
  if (stray.length === 0) return;
  const takes = [...required, ...optional].join(', ') || 'no other argument than draft_id';
  throw new WbtError(
    'invalid_arguments',
    `"${action}" does not take ${stray.join(', ')}.`,
    `It takes ${takes}. Nothing was changed.`,
  );
}
