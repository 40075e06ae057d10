import { clip } from '../../../base/text.js';
import { type Definition, stepsOf } from '../../../definition/definition.js';
import { valueAsText } from '../../../definition/inputs.js';
import { stepWithId } from '../../../definition/order.js';
import { survey } from '../../../engine/frames.js';
import { signInShown } from '../../../engine/sign-in/page.js';
import { requireSignedIn } from '../../../engine/waiting.js';
import type { TableOverview } from '../../../injected/lists/overview.js';
import type { FieldOverview, Overview } from '../../../injected/overview.js';
import type { Action, ActionContext } from '../action.js';
import { adviceOn, guided, REAL_TEST } from '../agent-advice.js';
import type { CreatorArguments } from '../arguments.js';
import { copyOf } from '../draft.js';
import { progressOf } from '../guidance.js';
import { endsInUnsentWrite } from '../landings.js';
import { showPageAt } from '../loop-entry.js';
import { awaitsWrite, type Leg, needPage, wayInto, wayTo } from '../nesting.js';
import { choicesOf, type Proposal, propose } from '../proposal.js';
import { insideOf, noSuchStep } from '../step-placement.js';

const MOST = { links: 50, buttons: 25, options: 12, tables: 4, values: 25, messages: 5 };

function some<T>(items: readonly T[], most: number): (T | string)[] | undefined {
  if (items.length === 0) return undefined;
  return items.length > most ? [...items.slice(0, most), `… and ${items.length - most} more`] : [...items];
}

function fieldShown(field: FieldOverview): Record<string, unknown> {
  const { label, type, required, target, value, locked } = field;
  return {
    label,
    type,
    required: required || undefined,
    in_each_of_lines: field.lines,
    read_only: locked || undefined,
    target: target === label ? undefined : target,
    options:
      field.mechanism === 'listbox'
        ? 'Listed only once opened: give the text of one.'
        : some(choicesOf(field), MOST.options),
    value: typeof value === 'string' ? clip(value, 80) || undefined : (valueAsText(value) && value) || undefined,
  };
}

function tableShown({ name, columns, rows }: TableOverview): Record<string, unknown> {
  const first_row = rows > 0 ? columns.map(({ sample }) => sample) : undefined;
  return { name, columns: columns.map(({ find }) => find), rows, first_row };
}

async function overviewOf({ draftBrowser }: ActionContext): Promise<Overview> {
  const frames = (await survey(draftBrowser.execution, (frame) => frame.call('overview'))).map(({ answer }) => answer);
  const [withForm] = [...frames].sort((first, second) => second.fields.length - first.fields.length);
  const { url = '', title = '', heading = '', isInDialog = false } = frames[0] ?? {};
  const fields = frames.flatMap((frame) =>
    frame.fields.map((field) => ({ ...field, inMainForm: field.inMainForm && frame === withForm })),
  );
  return draftBrowser.execution.session.redactor.clean({
    url,
    title,
    heading,
    isInDialog,
    fields,
    submit: withForm?.submit,
    messages: frames.flatMap((frame) => frame.messages),
    buttons: frames.flatMap((frame) => frame.buttons),
    links: frames.flatMap((frame) => frame.links),
    tables: frames.flatMap((frame) => frame.tables),
    values: frames.flatMap((frame) => frame.values),
  });
}

function adviceOnProposal({ inputs, steps = [] }: Proposal): string {
  if (!inputs) {
    return 'Ask the person which values they want, then add_steps with those collect steps from "proposal". For a list or repeated cards, collect "as": "list" or "table", with its heading or one item\'s text as the target. For one table cell the target is {"find": COLUMN, "row": TEXT OF ANOTHER CELL}. If the data is on another page, add the click that leads there.';
  }
  const submit = steps.some((step) => step.do === 'submit') ? ` ${REAL_TEST}` : '';
  return `If this is not the right page, add the click that leads on. Otherwise ask the person which fields they fill in, and with what. Then add_steps with those steps and inputs from "proposal", giving each input an "example"; a value that never changes can stand in its step instead.${submit}`;
}

/** To where the next step would go. */
function wayAsked(definition: Definition, { before, into }: CreatorArguments): Leg[] {
  if (before !== undefined && !stepWithId(definition, before)) throw noSuchStep(before);
  if (before !== undefined) return wayTo(definition, before);
  const inside = into === undefined ? undefined : insideOf(definition, into);
  if (inside) return wayInto(definition, inside.holder, inside.branch);
  const last = stepsOf(definition).at(-1);
  return last && awaitsWrite(definition, last) ? wayInto(definition, last, 'steps') : stepsOf(definition);
}

export const look: Action = async (context, args) => {
  const { draftBrowser, draft } = context;
  const work = copyOf(draft);
  const { definition } = work;
  const steps = wayAsked(definition, args);
  if (!needPage(definition, steps) && stepsOf(definition)[0]?.do !== 'navigate')
    return { ok: true, message: 'No page is open at this point of the draft.', ...guided(progressOf(work)) };
  await draftBrowser.prepare(context, work);
  const barrier = await draftBrowser.accountSession.signedIn(async () => {
    const why = await showPageAt(context, work, steps);
    await requireSignedIn(draftBrowser.execution);
    return why;
  });
  await draftBrowser.accountSession.save();
  await draftBrowser.noteTools();
  const overview = await overviewOf(context);
  const { url, title, heading, messages, fields, buttons, links, tables, values } = overview;
  const page = {
    url,
    title,
    heading: heading || undefined,
    dialog: overview.isInDialog ? 'A dialog covers the page; only the dialog is described.' : undefined,
    messages: some(messages, MOST.messages),
    fields: some(fields.map(fieldShown), fields.length),
    buttons: some(buttons, MOST.buttons),
    links: some(links, MOST.links),
    tables: some(tables.map(tableShown), MOST.tables),
    values: some(
      values.map(([label, value]) => ({ label, value: clip(value, 100) })),
      MOST.values,
    ),
  };
  const image = args.screenshot ? await draftBrowser.accountSession.screenshot() : undefined;
  const shown = await signInShown(draftBrowser.execution);
  const sign_in = shown === 'form' || definition.account === undefined ? shown : undefined;
  const guidance = progressOf(work, sign_in);
  if (guidance.code === 'sign_in_needed') return { ok: true, page, sign_in, image, ...guided(guidance) };
  // The password of a sign-in belongs in the vault.
  const proposal = propose(
    shown === 'form' ? { ...overview, fields: fields.filter(({ isSecret }) => !isSecret) } : overview,
    definition,
    draftBrowser.execution.filled.flatMap(({ held }) => held?.identity ?? []),
  );
  return {
    ok: true,
    message: barrier && `This is the page before that place, as ${barrier}.`,
    page,
    sign_in,
    after_unsent_submit: endsInUnsentWrite(context, work, steps) || undefined,
    proposal,
    image,
    guidance,
    next: proposal ? adviceOnProposal(proposal) : `Nothing here can be proposed. ${adviceOn(guidance)}`,
  };
};
