import { errorsInWords } from '../../../definition/parameters.js';
import type { FailureCause } from '../../../engine/failure.js';
import type { Check, CreatorReply } from '../../../teaching/guided/action.js';
import { lines } from '../message.js';

/** The creator's replies and guidance, in words for the chat. */

const MENDS: Partial<Record<FailureCause, string>> = {
  already_sent: 'To send other values, use "Change a test value", under "More".',
  unanswered_dialog: 'The answer can be chosen in the console, under "More options".',
  ambiguous_date: 'The order of dates can be chosen in the console, under "More options".',
};

const IN_DOUBT = 'It may have been saved, so these values are not sent again. Look at the site.';

function checkInWords({ ok, tested, seen, first_row, last_row }: Check): string {
  return lines(
    `${ok ? '✓' : '✗'} ${tested}`,
    seen,
    first_row && `The first: ${first_row}`,
    last_row && `The last: ${last_row}`,
  );
}

export function replyInWords(reply: CreatorReply): string {
  const { ok, checks, message, guidance, errors = [], nearest = [], candidates = [] } = reply;
  const near = [...nearest, ...candidates];
  return lines(
    ...checks.map(checkInWords),
    (checks.length === 0 || (!ok && checks.every((check) => check.ok))) && message,
    errorsInWords(errors.filter((error) => !checks.some(({ seen }) => seen.includes(error.message)))),
    near.length > 0 && `On the page: ${near.slice(0, 8).join('; ')}`,
    guidance?.moves.includes('settle') && `${IN_DOUBT} Then settle run ${guidance.run_id} in the console.`,
    guidance?.cause && MENDS[guidance.cause],
  );
}
