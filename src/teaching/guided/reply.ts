import { NeedsSecret } from '../../accounts/accounts.js';
import { WbtError } from '../../base/errors.js';
import { asFailure } from '../../engine/failure.js';
import { howToAnswer, requestSecrets, WaitsForOwner } from '../../runs/permission.js';
import type { RunServices } from '../../runs/services.js';
import type { OwnerRequest } from '../../store/requests.js';
import { afterFailure, OWN_CHROME } from './advice.js';
import type { CreatorArguments } from './arguments.js';
import { saveDraft } from './draft.js';
import { type Action, type CreatorReply, type Ending, FailedCheck, type Lesson } from './lesson.js';
import { applicantOf, originsWith } from './permission.js';
import { OFFER_ADVICE, type OfferedTool, offered } from './site-tools.js';

function stateOfDraft({ keptThrough, checks }: Lesson): string {
  if (keptThrough)
    return `The steps up to ${keptThrough} were added, because it saved; do not send those again. The rest were not.`;
  return checks.filter(({ ok }) => ok).length > 0
    ? 'The draft is as it was: the steps that passed in this call were not added either, and look shows the page before them. Send them again, alone or with the mend.'
    : 'The draft is as it was.';
}

export function waitingFor({ requests }: RunServices, asked: OwnerRequest): Ending {
  const request = requests.viewOf(asked);
  // A picture comes with a sign-in that has not worked.
  const isStuck =
    asked.screenshot !== null && ['secret', 'takeover'].includes(asked.kind) && request.account !== undefined;
  const next = isStuck ? `${howToAnswer(request)} ${OWN_CHROME}` : howToAnswer(request);
  return { ok: false, message: 'This waits for the owner.', request, next, image: asked.screenshot ?? undefined };
}

async function endingOf(lesson: Lesson, args: CreatorArguments, error: unknown): Promise<Ending> {
  if (error instanceof NeedsSecret) {
    const origins = originsWith(error.account, lesson.draft.state.work.definition);
    return requestSecrets(applicantOf(lesson), error.account, origins, error.message, error.extra).catch((asked) =>
      endingOf(lesson, args, asked),
    );
  }
  if (error instanceof WaitsForOwner) {
    const waiting = waitingFor(lesson.services, error.request);
    return lesson.keptThrough ? { ...waiting, message: `${waiting.message} ${stateOfDraft(lesson)}` } : waiting;
  }
  if (error instanceof WbtError)
    return { ok: false, error: error.code, message: error.message, next: error.next ?? 'Mend the call and try again.' };
  if (!(error instanceof FailedCheck)) {
    lesson.draftBrowser.leave();
    return {
      ok: false,
      message: `${asFailure(error).message} ${stateOfDraft(lesson)}`,
      next: 'Tell the person, and try the same call again.',
    };
  }
  const { nearest, candidates, errors } = error.failure.details;
  const message =
    args.action === 'add_steps' ? `A testing point failed. ${stateOfDraft(lesson)}` : 'A testing point failed.';
  return { ok: false, message, nearest, candidates, errors, next: afterFailure(error) };
}

/** The site's own tools are named when they are first seen, and at every look. */
async function offerOf(
  { services, draftBrowser, draft }: Lesson,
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
export async function replyTo(lesson: Lesson, action: Action, args: CreatorArguments): Promise<CreatorReply> {
  const { ok, next, image, ...rest } = await action(lesson, args).catch((error) => endingOf(lesson, args, error));
  const { draftBrowser, checks, draft } = lesson;
  if (draftBrowser.isOpen) await draftBrowser.accountSession.save();
  const site_tools = ok ? await offerOf(lesson, args) : undefined;
  const body = { checks, ...rest, site_tools };
  const cleaned = draftBrowser.isOpen ? draftBrowser.accountSession.session.redactor.clean(body) : body;
  return { ok, draft_id: draft.id, ...cleaned, next: site_tools ? `${OFFER_ADVICE} Otherwise: ${next}` : next, image };
}
