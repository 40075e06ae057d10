import { NeedsSecret } from '../../accounts/accounts.js';
import { WbtError } from '../../base/errors.js';
import { InvalidField } from '../../base/schema.js';
import { asFailure } from '../../engine/failure.js';
import { howToAnswer, requestSecrets, WaitsForOwner } from '../../runs/permission.js';
import type { RunServices } from '../../runs/services.js';
import type { OwnerRequest } from '../../store/requests.js';
import { type Action, type ActionContext, type ActionResult, type CreatorReply, FailedCheck } from './action.js';
import { guided, OWN_CHROME } from './agent-advice.js';
import type { CreatorArguments } from './arguments.js';
import { saveDraft } from './draft.js';
import { setback } from './guidance.js';
import { originsWith, requesterOf } from './permission.js';
import { OFFER_ADVICE, type OfferedTool, offered } from './site-tools.js';

function stateOfDraft({ keptThrough, checks }: ActionContext): string {
  if (keptThrough)
    return `The steps up to ${keptThrough} were added, because it saved; do not send those again. The rest were not.`;
  return checks.filter(({ ok }) => ok).length > 0
    ? 'The draft is as it was: the steps that passed in this call were not added either, and look shows the page before them. Send them again, alone or with the mend.'
    : 'The draft is as it was.';
}

export function waitingFor({ requests }: RunServices, asked: OwnerRequest): ActionResult {
  const request = requests.viewOf(asked);
  // A picture comes with a sign-in that has not worked.
  const isStuck =
    asked.screenshot !== null && ['secret', 'takeover'].includes(asked.kind) && request.account !== undefined;
  const next = isStuck ? `${howToAnswer(request)} ${OWN_CHROME}` : howToAnswer(request);
  return { ok: false, message: 'This waits for the owner.', request, next, image: asked.screenshot ?? undefined };
}

async function resultOfError(context: ActionContext, args: CreatorArguments, error: unknown): Promise<ActionResult> {
  if (error instanceof NeedsSecret) {
    const origins = originsWith(error.account, context.draft.state.work.definition);
    return requestSecrets(requesterOf(context), error.account, origins, error.message, error.extra).catch((asked) =>
      resultOfError(context, args, asked),
    );
  }
  if (error instanceof WaitsForOwner) {
    const waiting = waitingFor(context.services, error.request);
    return context.keptThrough ? { ...waiting, message: `${waiting.message} ${stateOfDraft(context)}` } : waiting;
  }
  if (error instanceof WbtError) {
    const { code, message, next = 'Mend the call and try again.' } = error;
    return {
      ok: false,
      error: code,
      message,
      next,
      problem: error instanceof InvalidField ? error.problem : undefined,
    };
  }
  const state = args.action === 'add_steps' ? ` ${stateOfDraft(context)}` : '';
  if (!(error instanceof FailedCheck)) {
    context.draftBrowser.leave();
    return { ok: false, message: `${asFailure(error).message}${state}`, ...guided(setback('interrupted')) };
  }
  const { nearest, candidates, errors } = error.details;
  return { ok: false, message: `${error.message}${state}`, nearest, candidates, errors, ...guided(error.guidance) };
}

/** The site's own tools are named when they are first seen, and at every look. */
async function offerOf(
  { services, draftBrowser, draft }: ActionContext,
  { action }: CreatorArguments,
): Promise<OfferedTool[] | undefined> {
  const { state } = draft;
  const found = offered([...draftBrowser.siteTools.values()], state.work.definition);
  const tools = draftBrowser.isOpen ? draftBrowser.accountSession.session.redactor.clean(found) : found;
  if (!tools || !['start', 'look', 'add_steps', 'sign_in', 'demonstrate'].includes(action)) return undefined;
  const isNew = tools.some(({ name }) => !state.siteTools?.some((known) => known.name === name));
  state.siteTools = tools.map(({ name, description }) => ({ name, description }));
  if (isNew) await saveDraft(services.db, draft);
  return isNew || action === 'look' || action === 'demonstrate' ? tools : undefined;
}

/** Runs an action, and turns however it ends into a reply that says what to do next. */
export async function replyTo(context: ActionContext, action: Action, args: CreatorArguments): Promise<CreatorReply> {
  const { ok, guidance, next, image, ...rest } = await action(context, args).catch((error) =>
    resultOfError(context, args, error),
  );
  const { draftBrowser, checks, draft } = context;
  if (!rest.request) draftBrowser.unreported.clear();
  if (draftBrowser.isOpen) await draftBrowser.accountSession.save();
  const site_tools = ok ? await offerOf(context, args) : undefined;
  const body = { checks, ...rest, site_tools };
  const cleaned = draftBrowser.isOpen ? draftBrowser.accountSession.session.redactor.clean(body) : body;
  const advice = site_tools ? `${OFFER_ADVICE} Otherwise: ${next}` : next;
  return { ok, draft_id: draft.id, ...cleaned, guidance, next: advice, image };
}
