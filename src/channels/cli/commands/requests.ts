import { WbtError } from '../../../base/errors.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { ArgumentsOf, BodyOf } from '../../../operations/list.js';
import { howToSignInByHand } from '../../../requests/advice.js';
import type { RequestView } from '../../../requests/requests.js';
import { rowsInWords } from '../../../requests/rows.js';
import { answerAtTerminal, howToAnswerLater } from '../answer-request.js';
import { askAboutResend, askWhoMayConnect, howToAnswerRestore } from '../answer-restore.js';
import { rowsToStrike } from '../approve-rows.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show } from '../output.js';
import { collectOption, parametersFrom } from '../parameters.js';
import { agrees, askCode, askCredentials, hasTerminal } from '../prompts.js';
import { GOES_ON } from '../results.js';
import { approveAll } from './approve.js';
import { showStored } from './secrets.js';

interface ApproveOptions {
  set?: string[];
  strike?: string[];
  always?: boolean;
  without?: string[];
}

/** What follows from a yes and from a no, where no agent waits for it. */
const CONSEQUENCES: Partial<Record<RequestView['kind'], Record<'approved' | 'rejected', string>>> = {
  access: { approved: 'Those that you kept can connect again.', rejected: 'All of them are revoked.' },
  restore: { approved: 'Writes are no longer looked for first.', rejected: 'WBT goes on looking before it writes.' },
};

async function waitingRequest(api: ServerClient, id: string): Promise<RequestView | undefined> {
  return (await api.call('wbt_requests', {})).requests.find((request) => request.id === id);
}

async function decide(
  api: ServerClient,
  request_id: string,
  decision: 'approve' | 'always' | 'reject',
  extra: { parameters?: Record<string, unknown>; note?: string; strike?: number[] } = {},
): Promise<void> {
  const request = await waitingRequest(api, request_id);
  const answer = await api.call('wbt_answer', { request_id, decision, ...extra });
  const consequence = CONSEQUENCES[answer.kind]?.[answer.status === 'rejected' ? 'rejected' : 'approved'];
  if (consequence) return show(answer, consequence);
  const follow =
    decision !== 'reject' && answer.run_id
      ? `It runs now; "wbt runs ${answer.run_id}" shows how it ends.`
      : 'Tell the agent to go on.';
  const kept = decision === 'reject' ? undefined : request?.rows?.filter(({ row }) => !extra.strike?.includes(row));
  const struck = extra.strike?.length ? `Struck out: ${extra.strike.join(', ')}.` : undefined;
  show(answer, [
    request?.message,
    kept && rowsInWords(kept),
    struck,
    decision === 'reject' ? 'Rejected.' : `Approved. ${follow}`,
  ]);
}

async function give(api: ServerClient, answer: ArgumentsOf<'wbt_answer'>): Promise<void> {
  const answered = await api.call('wbt_answer', answer);
  show(answered, answered.message ?? 'It was passed on.');
  if (answered.status === 'rejected') process.exitCode = EXIT.failure;
}

async function answerAndShow(api: ServerClient, request: RequestView): Promise<void> {
  const { id, kind, message, account = '', origins = [] } = request;
  if (!hasTerminal) {
    const next = howToAnswerLater(request);
    process.exitCode = EXIT.waitsForOwner;
    return show({ status: 'waiting', request, next }, [message, request.rows && rowsInWords(request.rows), next]);
  }
  if (kind === 'takeover' || kind === 'chrome') return answerAtTerminal(api, request);
  if (request.rows) return decide(api, id, 'approve', { strike: await rowsToStrike(request) });
  remark(message);
  if (kind === 'code') return give(api, { request_id: id, code: await askCode() });
  if (kind === 'resend') return show(await askAboutResend(api, request), 'Noted.');
  if (kind === 'access')
    return decide(api, id, 'approve', { parameters: { without: await askWhoMayConnect(request) } });
  if (kind === 'secret') {
    remark(howToSignInByHand(account));
    return showStored(await askCredentials(api, account, origins[0] ?? ''));
  }
  return decide(api, id, (await agrees('Approve it?', false)) ? 'approve' : 'reject');
}

function requestInWords(request: RequestView): string {
  const { id, kind, message, command, form_file, seal, rows } = request;
  const form = form_file ? `\nIts form is ${form_file}. For a form that you keep, its seal is:\n${seal}` : '';
  const always = kind === 'site_tool' ? `, "${command} --always"` : '';
  const list = rows ? `\n${rowsInWords(rows)}` : '';
  const strike = rows ? `, "${command} --strike NUMBERS"` : '';
  const ways = howToAnswerRestore(request) ?? `Answer with "${command}"${always}${strike} or "wbt reject ${id}".`;
  return `${id} (${kind})\n${message}${list}${form}\n${ways}`;
}

function inboxInWords({ requests, in_doubt, schedules }: BodyOf<'inbox'>): string {
  const doubts = in_doubt.runs.map(
    ({ run_id, wbt, message }) =>
      `${run_id} (${wbt} may or may not have saved)\n${message}\nLook at the site, and run "wbt settle ${run_id} --written yes" or "--written no". ${GOES_ON}`,
  );
  const more = in_doubt.total > doubts.length && 'More runs are in doubt. The console lists them under Runs.';
  const needs = schedules.map(
    ({ schedule_id: id, wbt, need }) =>
      `${id} (schedule of ${wbt})\n${need?.message}\nSee "wbt schedule show ${id}". "wbt schedule dismiss ${id}" takes it out of the inbox.`,
  );
  return [...requests.map(requestInWords), ...doubts, more, ...needs].filter(Boolean).join('\n\n');
}

export const requestCommands: Commands = (program, { api }) => {
  program
    .command('inbox')
    .description('list all that needs you: requests, runs in doubt, and schedules that fail')
    .action(async () => {
      const inbox = await api.call('inbox', {});
      show(inbox, inboxInWords(inbox) || 'Nothing needs you.');
    });

  program
    .command('requests')
    .description('list what waits for you')
    .action(async () => {
      const { requests } = await api.call('wbt_requests', {});
      show(requests, requests.map(requestInWords).join('\n\n') || 'Nothing waits for you.');
    });

  program
    .command('approve <ids...>')
    .description('say yes to a request, or to several')
    .option('--set <key=value>', "change one of a run's parameters first; repeat it for each", collectOption)
    .option('--strike <rows>', 'leave these of its rows unwritten, as in 2,5-7', collectOption)
    .option('--always', "allow a shared site's tool from now on, with any input; after a restore, a batch's later rows")
    .option(
      '--without <name>',
      'after a restore: revoke this one of those that could connect; repeat it for each',
      collectOption,
    )
    .action(async ([id = '', ...others]: string[], options: ApproveOptions) => {
      if (others.length > 0) return approveAll(api, [id, ...others], options);
      const { set, strike, always, without } = options;
      const request = await waitingRequest(api, id);
      if (request?.kind === 'secret') return answerAndShow(api, request);
      const inputs =
        set && request?.kind === 'approval' ? (await api.call('wbt_get', { wbt: request.wbt ?? '' })).inputs : [];
      return decide(api, id, always ? 'always' : 'approve', {
        parameters: { ...parametersFrom(inputs, set), ...(without && { without }) },
        strike: await rowsToStrike(request, strike?.join()),
      });
    });

  program
    .command('reject <id>')
    .description('say no to a request')
    .option('--note <text>', 'why, for the agent that asked')
    .action((id: string, { note }: { note?: string }) => decide(api, id, 'reject', { note }));

  program
    .command('answer <id>')
    .description('be asked what a request needs: a yes or no, a user name and password, a code, or your hand')
    .option('--code <code>', 'the one-time code that it asks for')
    .option('--sealed <text>', 'the text that the secret form has made')
    .action(async (id: string, { code, sealed }: { code?: string; sealed?: string }) => {
      if (code !== undefined || sealed !== undefined) return give(api, { request_id: id, code, sealed });
      const request = await waitingRequest(api, id);
      if (!request) throw new WbtError('not_found', `No request ${id} waits.`, '"wbt requests" shows those that do.');
      await answerAndShow(api, request);
    });
};
