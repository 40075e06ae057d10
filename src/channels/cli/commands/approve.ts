import { WbtError } from '../../../base/errors.js';
import { unique } from '../../../base/text.js';
import type { ServerClient } from '../../../client/server-client.js';
import { EXIT, show } from '../output.js';

/** A yes to several requests. One that cannot be given does not keep the others waiting. */
export async function approveAll(api: ServerClient, ids: readonly string[], options: object): Promise<void> {
  const [flag] = Object.keys(options);
  if (flag) throw new WbtError('invalid_arguments', `--${flag} is for one request.`, 'Nothing was approved.');
  const { requests } = await api.call('wbt_requests', {});
  const answers: object[] = [];
  const lines: (string | undefined)[] = [];
  for (const request_id of unique(ids)) {
    try {
      const answer = await api.call('wbt_answer', { request_id, decision: 'approve' });
      const follow = answer.run_id ? ` "wbt runs ${answer.run_id}" shows how it ends.` : '';
      answers.push(answer);
      lines.push(requests.find(({ id }) => id === request_id)?.message, `${request_id}: Approved.${follow}`);
    } catch (error) {
      if (!(error instanceof WbtError)) throw error;
      answers.push({ request_id, error: error.code, message: error.message, next: error.next });
      lines.push(`${request_id}: Not approved. ${error.message} ${error.next ?? ''}`.trim());
      process.exitCode = EXIT.failure;
    }
  }
  show(answers, lines);
}
