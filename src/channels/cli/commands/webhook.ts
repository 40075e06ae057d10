import type { Commands } from '../context.js';
import { show } from '../output.js';

export const webhookCommands: Commands = (program, { api }) => {
  const webhook = program
    .command('webhook')
    .description('show where new requests and finished runs are posted')
    .action(async () => {
      const status = await api.call('webhook_status', {});
      const { url, problem } = status;
      show(status, [
        url ? `Requests and runs are posted to ${url}.` : 'There is none. "wbt webhook set URL" sets one.',
        problem && `The last delivery failed, and will be tried again. ${problem}`,
      ]);
    });

  webhook
    .command('set <url>')
    .description('post them to this address, signed with a new secret')
    .action(async (url: string) => {
      const set = await api.call('webhook_set', { url });
      show(set, [`Requests and runs are now posted to ${set.url}. Their secret is shown only now:`, set.secret]);
    });

  webhook
    .command('remove')
    .description('stop posting them')
    .action(async () => show(await api.call('webhook_remove', {}), 'Nothing is posted any more.'));
};
