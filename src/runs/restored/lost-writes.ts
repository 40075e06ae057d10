import { SCHEDULE } from '../../access/caller.js';
import type { AccountSession } from '../../accounts/account-session.js';
import { NeedsSecret } from '../../accounts/accounts.js';
import { secretQuestion } from '../../accounts/secret-request.js';
import { clip } from '../../base/text.js';
import type { Definition } from '../../definition/definition.js';
import type { Question } from '../../requests/requests.js';
import type { Db } from '../../store/database.js';
import type { Outcome, ResendReason } from '../../store/records.js';
import { latestOnTopic, type OwnerRequest } from '../../store/requests.js';
import { answerForBatch, rowOfRun } from '../../store/restored.js';
import type { NewRun, Run } from '../../store/runs.js';
import { parametersInWords } from '../parameter-words.js';
import { ONCE } from '../parts/rows.js';
import { outcomeOfFailure, type RunRecorder, type RunSteps, type StepsResult } from '../run-recorder.js';
import { accountSessionFor } from '../run-session.js';
import type { RunnerServices } from '../services.js';
import { momentInWords, unconfirmedRestore } from './confirmations.js';
import { possibleWrites } from './possible-writes.js';
import { canSearch, type Finding, searchRecord } from './record-search.js';

/** After a restore a key may look free that was spent after the backup. So its write is looked for, or asked about. */

export type KeyedCall = Pick<
  NewRun,
  'wbt_id' | 'wbt' | 'client' | 'site' | 'idempotency_key' | 'parameters' | 'parent_id' | 'account'
>;

const FOUND: Outcome = {
  status: 'succeeded',
  verified: 'read_back',
  repeated: true,
  message: 'The site has this record already, and the restored backup did not know of it. Nothing was sent now.',
};

export const SEEN_BY_OWNER: Outcome = {
  status: 'succeeded',
  repeated: true,
  message: 'The owner says that the site has it already. Nothing was sent now.',
};

const REASONS: Record<ResendReason, string> = {
  alike: 'The site has a record like it, which may be this one or another.',
  unknown: 'WBT cannot tell from the site.',
};

/** What makes a run hold its key, although it has sent nothing itself. */
export function asWritten(definition: Definition | undefined): Pick<Run, 'writes' | 'written'> {
  return { writes: possibleWrites(definition, []).map(({ step_id }) => ({ step_id, written: 'yes' })), written: 'yes' };
}

function topicOf(restore: OwnerRequest, { wbt_id, idempotency_key, account }: KeyedCall): string {
  return JSON.stringify([restore.id, wbt_id, idempotency_key, ...(account ? [account] : [])]);
}

/** The restore that leaves a call's key in doubt. A restored schedule counts from its resumption, so its keys are new. */
export async function restoreInDoubt(db: Db, call: KeyedCall): Promise<OwnerRequest | undefined> {
  // The other keys of parts are made of their run's id, and that run has been asked about.
  const isNew = (call.client === SCHEDULE.name || call.parent_id) && !call.idempotency_key?.startsWith(ONCE);
  if (!call.idempotency_key || isNew) return undefined;
  const restore = await unconfirmedRestore(db);
  const isAllowed = restore && (await latestOnTopic(db, topicOf(restore, call)))?.status === 'approved';
  return isAllowed ? undefined : restore;
}

export function resendQuestion(
  restore: OwnerRequest,
  call: KeyedCall,
  reason: ResendReason,
  values = clip(JSON.stringify(call.parameters), 1000),
): Question {
  const { wbt, site, client } = call;
  const { backup_at = '' } = restore.subject;
  return {
    kind: 'resend',
    topic: topicOf(restore, call),
    client,
    message: `${wbt}, with ${values}, may have been sent already: this home was restored, and knows nothing after ${momentInWords(backup_at)}. ${REASONS[reason]} Look at ${site}, and approve only if it is still to be sent.`,
    subject: { wbt, origins: [site], backup_at, resend: { reason, restore_id: restore.id } },
  };
}

async function look(
  services: RunnerServices,
  recorder: RunRecorder,
  definition: Definition,
  backupAt: Date,
): Promise<Finding | StepsResult> {
  const { run } = recorder;
  let accountSession: AccountSession | undefined;
  let finding: Finding | undefined;
  try {
    accountSession = await accountSessionFor(services, definition, recorder);
    finding = await searchRecord(services.db, accountSession, { definition, run, backupAt });
    return finding;
  } catch (error) {
    if (error instanceof NeedsSecret)
      return { question: secretQuestion(error.account, run.client, error.message, error.extra) };
    const outcome = outcomeOfFailure(run, error);
    return { outcome: accountSession?.session.redactor.clean(outcome) ?? outcome };
  } finally {
    await accountSession?.end(finding !== undefined);
  }
}

/** Lets the steps of a run with a key begin only once it is known not to have been sent after the backup. */
export function unlessSentBefore(services: RunnerServices, steps: RunSteps, definition?: Definition): RunSteps {
  const { db } = services;
  return async (recorder) => {
    const { run } = recorder;
    const isYetToWrite = run.writes.length === 0 && possibleWrites(definition, []).length > 0;
    const restore = isYetToWrite ? await restoreInDoubt(db, run) : undefined;
    if (!restore) return steps(recorder);
    const finding =
      definition && canSearch(definition, run.parameters)
        ? await look(services, recorder, definition, new Date(restore.subject.backup_at ?? 0))
        : 'unknown';
    if (typeof finding === 'object') return finding;
    if (finding === 'absent') return steps(recorder);
    const unsent = async (outcome: Outcome): Promise<StepsResult> => {
      await recorder.update(asWritten(definition));
      return { outcome };
    };
    if (finding === 'there') return unsent(FOUND);
    const row = await rowOfRun(db, run.id);
    const written = row && (await answerForBatch(db, row.batch_id, finding));
    if (written) return written === 'yes' ? unsent(SEEN_BY_OWNER) : steps(recorder);
    const values = definition && parametersInWords(definition.inputs, run.parameters);
    const { message, subject, ...question } = resendQuestion(restore, run, finding, values);
    return {
      question: {
        ...question,
        message: row ? `Row ${row.number}: ${message}` : message,
        subject: { ...subject, run_id: run.id, batch_id: row?.batch_id },
      },
    };
  };
}
