import { WbtError } from '../../../base/errors.js';
import type { ServerClient } from '../../../client/server-client.js';
import type { BodyOf } from '../../../operations/list.js';
import { answerAtTerminal, howToAnswerLater } from '../answer-request.js';
import type { Commands } from '../context.js';
import { EXIT, remark, show } from '../output.js';
import { hasTerminal } from '../prompts.js';
import { linkInWords, openConsole } from './open.js';

type Reply = BodyOf<'wbt_creator'>;

async function showDraft(api: ServerClient, reply: Reply): Promise<void> {
  const { draft_id = '', ok, message = '', checks } = reply;
  const { name, pages, inputs, demonstration } = await api.call('draft_record', { draft_id });
  const opening = await openConsole(api, draft_id);
  const failure = ok ? [] : [checks.findLast((check) => !check.ok)?.seen ?? message];
  const steps = pages.flatMap((page) => page.steps).map(({ words }, index) => `  ${index + 1}. ${words}`);
  show({ ...reply, url: opening.url }, [
    `${name}(${inputs.map((input) => input.name).join(', ')})`,
    ...steps,
    ...(demonstration?.notes ?? []),
    ...failure,
    '',
    'It is a draft. Review and publish it in the console.',
    linkInWords(opening),
  ]);
  if (!ok) process.exitCode = EXIT.failure;
}

/** Follows a demonstration or an imported recording through all that the owner is asked, to its draft. */
export async function followToDraft(api: ServerClient, begin: () => Promise<Reply>): Promise<void> {
  let reply = await begin();
  let known: string | undefined;
  while (reply.running || reply.request) {
    const { request, draft_id } = reply;
    if (request && request.id !== known) {
      known = request.id;
      if (request.demonstration === 'window') remark(request.message);
      else if (hasTerminal || request.kind === 'takeover') await answerAtTerminal(api, request);
      else {
        process.exitCode = EXIT.waitsForOwner;
        return show({ ...reply, status: 'waiting' }, [request.message, howToAnswerLater(request)]);
      }
    }
    if (request) await api.call('wbt_requests', { request_id: request.id, wait_seconds: 30 });
    reply = await (request?.kind === 'secret' ? begin() : api.call('wbt_creator', { action: 'status', draft_id }));
  }
  if ((await api.call('draft_record', { draft_id: reply.draft_id ?? '' })).demonstration) return showDraft(api, reply);
  await api.call('wbt_creator', { action: 'discard', draft_id: reply.draft_id });
  const message = reply.message || 'The demonstration was ended before it gave a draft.';
  throw new WbtError(reply.error ?? 'conflict', message, reply.error && reply.next);
}

export const teachCommands: Commands = (program, { api }) => {
  program
    .command('teach <url>')
    .description('teach a chore by doing it once, starting at this address')
    .option('--account <name>', 'the account to be signed in as, if the site has several')
    .action((url: string, { account }: { account?: string }) =>
      followToDraft(api, () => api.call('wbt_creator', { action: 'demonstrate', url, account })),
    );

  program
    .command('extension')
    .description('say how to load the Chrome extension, and print a code that pairs it')
    .action(async () => {
      const pairing = await api.call('extension_pair', {});
      const { how_to_load, code } = pairing;
      show(pairing, [how_to_load, 'Then paste this into its pop-up, within ten minutes:', '', `  ${code}`]);
    });
};
