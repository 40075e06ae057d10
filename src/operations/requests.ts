import { z } from 'zod';
import { WbtError } from '../base/errors.js';
import { closed } from '../base/schema.js';
import { approveChange } from '../requests/changes.js';
import { approveRun, cancelExpired, reject } from '../runs/decisions.js';
import { addGrant, allowOrigins } from '../store/permissions.js';
import type { RequestKind } from '../store/records.js';
import type { OwnerRequest } from '../store/requests.js';
import { type Call, operation } from './operation.js';
import { deadlineFor, waitSeconds } from './runs.js';

type Approval = (call: Call, request: OwnerRequest, edits: Record<string, unknown>) => Promise<void>;

/** Allows a request's origins and, if it names an account, lets its draft use that there. */
export async function permit({ services, caller }: Call, request: OwnerRequest): Promise<void> {
  const { origins = [], account, draft_id } = request.subject;
  const granted = account === undefined ? undefined : await services.accounts.get(account);
  await services.db.transaction(async (db) => {
    await services.requests.close(db, request, 'approved', caller.name);
    await allowOrigins(db, origins);
    if (granted && draft_id) await addGrant(db, draft_id, granted.id, origins);
  });
  await services.requests.withdraw(
    ({ kind, subject }) => kind === 'origin' && (subject.origins ?? []).every((origin) => origins.includes(origin)),
  );
}

const APPROVALS: Record<RequestKind, Approval> = {
  approval: ({ services, caller }, request, edits) => approveRun(services.dispatcher, request, caller, edits),
  change: ({ services, caller }, request) => approveChange(services, request, caller),
  origin: permit,
  grant: permit,
  publish: ({ services, caller }, request) => services.creator.approvePublication(request, caller),
  takeover: ({ services, caller }, request) => services.requests.close(services.db, request, 'approved', caller.name),
  code: async (_call, { id }) => {
    const next = `Pass it on as "code", or let the owner run "wbt answer ${id}".`;
    throw new WbtError('invalid_arguments', 'This request needs the code that the site has sent, not a yes.', next);
  },
  secret: async (_call, { id }) => {
    const next = `The owner runs "wbt answer ${id}", which asks for both.`;
    throw new WbtError('invalid_arguments', 'This request needs a user name and a password, not a yes.', next);
  },
};

export const listRequests = operation({
  name: 'wbt_requests',
  description:
    "List what waits for the owner's decision, each with a message ready to pass on and the command that answers it.",
  input: closed({ wait_seconds: waitSeconds.describe('If nothing waits, wait this long for something, at most 40.') }),
  effect: 'reads',
  who: 'anyone',
  command: 'requests',
  async run(call, { wait_seconds = 0 }) {
    const { services, caller } = call;
    const visible = async (): Promise<OwnerRequest[]> =>
      (await services.requests.pending()).filter(
        ({ client }) => caller.rights.includes('answer') || client === caller.name,
      );
    const requests = await services.requests.changed.until(
      deadlineFor(call, wait_seconds),
      visible,
      (found) => found.length > 0,
    );
    return { body: { requests: requests.map((request) => services.requests.viewOf(request)) } };
  },
});

export const answer = operation({
  name: 'wbt_answer',
  description:
    'Pass on the owner\'s decision on a request. Only for a client that the owner has given the "answer" right; any other must ask the owner to run the request\'s command.',
  input: closed({
    request_id: z.string(),
    decision: z.enum(['approve', 'reject']),
    parameters: z
      .record(z.string(), z.unknown())
      .optional()
      .describe("When approving a run: the owner's changes to its parameters."),
    note: z.string().max(2000).optional().describe('When rejecting: why, for the agent that asked.'),
  }),
  effect: 'acts',
  who: 'answer',
  command: 'approve',
  async run(call, { request_id, decision, parameters = {}, note }) {
    const { services, caller } = call;
    await cancelExpired(services.dispatcher);
    const request = await services.requests.waiting(request_id);
    const { kind, subject } = request;
    if (Object.keys(parameters).length > 0 && (kind !== 'approval' || decision !== 'approve')) {
      throw new WbtError(
        'invalid_arguments',
        'Parameters can be changed only when a run is approved.',
        'The request still waits.',
      );
    }
    if (decision === 'approve') await APPROVALS[kind](call, request, parameters);
    else await reject(services.dispatcher, request, caller, note);
    const next =
      subject.run_id && decision === 'approve'
        ? `Follow the run with wbt_run_status and run_id "${subject.run_id}".`
        : undefined;
    return {
      body: {
        request_id,
        kind,
        status: decision === 'approve' ? 'approved' : 'rejected',
        run_id: subject.run_id,
        next,
      },
    };
  },
});
