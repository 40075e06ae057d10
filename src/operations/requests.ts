import { z } from 'zod';
import { requireRight } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { approveChange } from '../requests/changes.js';
import { approveRun, grantAccount } from '../runs/approvals.js';
import { cancelExpired, reject } from '../runs/cancellation.js';
import { sendAfterAll } from '../runs/restored/resend-answers.js';
import { allowCall } from '../runs/site-tools/consent.js';
import type { RequestKind } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import { type Answered, howToGoOn, permit, STILL_WAITS } from './answers.js';
import { answerWithCode } from './code-answers.js';
import { type Call, operation, type Reply } from './operation.js';
import { confirmNothingSent, keepAccess, reopenIfUnconfirmed, revokeAccess } from './restore-answers.js';
import { deadlineFor, waitSeconds } from './runs.js';
import { approveScheduleChange } from './schedule-requests.js';
import { answerWithSealed, approveSealed } from './sealed-answers.js';
import { withAccountLock } from './store-secrets.js';

type Approval = (call: Call, request: OwnerRequest, edits: Record<string, unknown>, strike: number[]) => Promise<void>;

const APPROVALS: Record<RequestKind, Approval> = {
  approval: ({ services, caller }, request, parameters, strike) =>
    approveRun(services.dispatcher, request, caller, { parameters, strike }),
  change: (call, request) => {
    const { change } = request.subject;
    if (change?.action === 'schedule' || change?.action === 'unschedule')
      return approveScheduleChange(call, request, change);
    return approveChange(call.services, request, call.caller);
  },
  site_tool: ({ services, caller }, request) => allowCall(services.dispatcher, request, caller, false),
  access: keepAccess,
  restore: confirmNothingSent,
  resend: ({ services, caller }, request) => sendAfterAll(services.dispatcher, request, caller, false),
  origin: permit,
  grant: (call, request) =>
    request.subject.wbt_id ? grantAccount(call.services.dispatcher, request, call.caller) : permit(call, request),
  publish: ({ services, caller }, request) => services.creator.approvePublication(request, caller),
  takeover: ({ services, caller }, request) => services.requests.close(services.db, request, 'approved', caller.name),
  chrome: async () => {
    const next = 'WBT goes on by itself once Chrome is open and lets it in.';
    throw new WbtError('invalid_arguments', 'This request is answered in Chrome, not by a yes.', next);
  },
  code: async (_call, { id }) => {
    const next = `Pass it on as "code", or let the owner run "wbt answer ${id}".`;
    throw new WbtError('invalid_arguments', 'This request needs the code that the site has sent, not a yes.', next);
  },
  secret: async (_call, { id }) => {
    const next = `Pass on the text from its form as "sealed", or let the owner run "wbt answer ${id}".`;
    throw new WbtError('invalid_arguments', 'This request needs a user name and a password, not a yes.', next);
  },
};

export const listRequests = operation({
  name: 'wbt_requests',
  description: 'List what waits for the owner, each with a message to pass on and the command that answers it.',
  input: closed({
    wait_seconds: waitSeconds.describe('If there is none, wait this long, at most 40.'),
    request_id: z.string().optional().describe('Only this one; wait_seconds then waits for its answer.'),
  }),
  effect: 'reads',
  who: 'anyone',
  command: 'requests',
  async run(call, { wait_seconds = 0, request_id }) {
    const { services, caller } = call;
    const visible = async (): Promise<OwnerRequest[]> =>
      (await services.requests.pending()).filter(
        ({ id, client }) => id === (request_id ?? id) && (caller.rights.includes('answer') || client === caller.name),
      );
    const requests = await services.requests.changed.until(deadlineFor(call, wait_seconds), visible, (found) =>
      request_id === undefined ? found.length > 0 : found.length === 0,
    );
    await services.forms.refresh();
    const views = requests.map((request) => services.requests.viewOf(request));
    return {
      body: {
        requests: caller.rights.includes('answer') ? views : views.map((view) => ({ ...view, rows: undefined })),
      },
      image: requests.findLast(({ screenshot }) => screenshot)?.screenshot ?? undefined,
    };
  },
});

export const answer = operation({
  name: 'wbt_answer',
  description:
    'Answer a request with exactly one of "code", "sealed" and "decision". Any client may pass on the person\'s code or sealed text; never ask for a password in clear. A decision needs the right "answer"; without it, ask the owner to run the request\'s command.',
  input: closed({
    request_id: z.string(),
    code: z
      .string({ error: 'Send it as text, in quotes: a number loses its leading zeros.' })
      .max(200)
      .optional()
      .describe('For a "code" request: from the SMS, e-mail or app, as text.'),
    sealed: z
      .string()
      .max(40_000)
      .optional()
      .describe('For a "secret" request: its form\'s text, from "wbtsealed1" to the final "0", unchanged.'),
    decision: z.enum(['approve', 'always', 'reject']).optional().describe('"always" is for a "site_tool" request.'),
    parameters: z.record(z.string(), z.unknown()).optional().describe("When approving a run: the owner's changes."),
    strike: z.array(z.int()).optional().describe('When approving "rows": the numbers of those not to write.'),
    note: z.string().max(2000).optional().describe('When rejecting: why, for the asker.'),
  }),
  effect: 'acts',
  who: 'anyone',
  command: 'approve',
  async run(
    call,
    { request_id, code, sealed, decision, parameters = {}, strike = [], note },
  ): Promise<Reply<Answered>> {
    const { services, caller } = call;
    if ([code, sealed, decision].filter(Boolean).length !== 1)
      throw new WbtError('invalid_arguments', 'Give exactly one of "code", "sealed" and "decision".', STILL_WAITS);
    if (decision) requireRight(caller, 'answer');
    await cancelExpired(services.dispatcher);
    if (decision === 'approve') await reopenIfUnconfirmed(call, request_id);
    const request = await services.requests.waiting(request_id);
    const { kind, subject } = request;
    if (Object.keys(parameters).length > 0 && (!['approval', 'access'].includes(kind) || decision !== 'approve'))
      throw new WbtError('invalid_arguments', 'Parameters can be changed only when a run is approved.', STILL_WAITS);
    if (strike.length > 0 && (!subject.rows || decision !== 'approve'))
      throw new WbtError('invalid_arguments', 'Rows can be struck out only when rows are approved.', STILL_WAITS);
    if (decision === 'always' && kind !== 'site_tool' && kind !== 'resend')
      throw new WbtError('invalid_arguments', 'Only a tool of a shared site can be allowed "always".', STILL_WAITS);
    const { run_id } = subject;
    if (decision === 'reject') {
      if (kind === 'access') await revokeAccess(call, request);
      else
        await withAccountLock(subject.account ?? request_id, () => reject(services.dispatcher, request, caller, note));
      return { body: { request_id, kind, status: 'rejected', run_id } };
    }
    if (sealed) return { body: await answerWithSealed(call, request, sealed) };
    if (decision && subject.sealed_for) return { body: await approveSealed(call, request) };
    if (code) return { body: await answerWithCode(call, request, code) };
    if (decision === 'always' && kind === 'resend') await sendAfterAll(services.dispatcher, request, caller, true);
    else if (decision === 'always') await allowCall(services.dispatcher, request, caller, true);
    else await APPROVALS[kind](call, request, parameters, strike);
    return { body: { request_id, kind, status: 'approved', run_id, next: howToGoOn(run_id) } };
  },
});
