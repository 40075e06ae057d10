import type { AccountSession } from '../../accounts/account-session.js';
import { failureOfData } from '../../decide/list-requests.js';
import { type Definition, stepsOf } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import { mayWrite, unnested } from '../../definition/steps.js';
import { longForm } from '../../definition/target.js';
import { referencesIn } from '../../definition/template.js';
import { type ReadBack, readRecordBack } from '../../engine/verify.js';
import type { Db } from '../../store/database.js';
import type { ResendReason } from '../../store/records.js';
import { lastVerifiedBefore } from '../../store/restored.js';
import { type Run, runsWithParameters } from '../../store/runs.js';
import { namesVerified } from '../read-back.js';

/** Looking on the site for a record that was written days ago, with `verify` steps that were made for the moment after. */

/** `there`: the site has this very record. */
export type Finding = 'absent' | 'there' | ResendReason;

function namesIn(data: unknown): string[] {
  return referencesIn(data).map(({ name }) => name);
}

/** With several writes, the record shows nothing of the earlier ones, which may have been made alone. */
export function canSearch(definition: Definition, values: Values): boolean {
  const names = namesVerified(definition);
  const writes = stepsOf(definition).filter((step) => unnested([step]).some(mayWrite));
  const inputs = definition.inputs.map(({ name }) => name);
  return (
    definition.verify[0]?.do === 'navigate' &&
    names.every((name) => inputs.includes(name)) &&
    // A check of an input that was left out is skipped, and so passes.
    names.some((name) => Object.hasOwn(values, name)) &&
    writes.length === 1 &&
    writes[0]?.do !== 'each'
  );
}

/** Whether the site is asked for the record. Otherwise the steps read whatever a page lists. */
export function asksSite({ verify }: Definition): boolean {
  return verify.some(
    (step) =>
      (step.do === 'navigate' || step.do === 'fill') && namesIn('url' in step ? step.url : step.value).length > 0,
  );
}

/** Whether a record that passes has every one of these values, whole. */
export function checksAll({ verify }: Definition, values: Values): boolean {
  const checked = verify.flatMap((step) =>
    step.do === 'check' && !step.optional && !step.when ? namesIn([longForm(step.target).row, step.equals]) : [],
  );
  return Object.keys(values).every((name) => checked.includes(name));
}

function checksRow({ verify }: Definition): boolean {
  return verify.some((step) => step.do === 'check' && namesIn(longForm(step.target).row).length > 0);
}

interface Count {
  /** Undefined if that is not known. */
  records?: number;
  /** The page looked as it was taught, and lacked only the record, on every page of its list. */
  isMissed?: boolean;
}

async function countRecords(accountSession: AccountSession, definition: Definition, values: Values): Promise<Count> {
  const { session } = accountSession;
  const startedAt = performance.now();
  const read = (turnsPages: boolean): Promise<ReadBack> =>
    accountSession.signedIn(() =>
      readRecordBack(accountSession.execution(values), definition.verify, undefined, turnsPages),
    );
  const { records, problem, checks } = await read(true);
  // A site that is down is no question for the owner.
  if (problem?.status === 'failed' && checks.length === 1) throw problem;
  // A page whose data did not come looks like one that has found nothing.
  if (records === 0 && failureOfData(session.traffic.since(startedAt), session.tab.url, 0)) return {};
  // Several rows have the name, so they are counted where the steps look right after a write.
  if (problem?.status === 'ambiguous') return { records: (await read(false)).records };
  return { records, isMissed: problem?.status === 'not_found' };
}

export async function searchRecord(
  db: Db,
  accountSession: AccountSession,
  { definition, run, backupAt }: { definition: Definition; run: Run; backupAt: Date },
): Promise<Finding> {
  const { records, isMissed } = await countRecords(accountSession, definition, run.parameters);
  if (records === undefined) return 'unknown';
  if (records > 0) {
    const twins = await runsWithParameters(db, run.wbt_id, run.parameters_hash);
    const mayBeAnothers = twins.some(({ written }) => written !== 'no');
    return checksAll(definition, run.parameters) && !mayBeAnothers ? 'there' : 'alike';
  }
  if (isMissed && asksSite(definition)) return 'absent';
  // A list may show only the latest records, or today's. One that has a record from before the backup has later ones too.
  const older = await lastVerifiedBefore(db, run, backupAt);
  const reachesBack = older
    ? (await countRecords(accountSession, definition, older.parameters)).records
    : isMissed && checksRow(definition);
  return reachesBack ? 'absent' : 'unknown';
}
