import { caseless, clip, quote } from '../base/text.js';
import type { Session } from '../browser/session.js';
import type { Evidence, Message } from '../decide/evidence.js';
import { knownWrite } from '../decide/lessons.js';
import { holdsText } from '../decide/request-parts.js';
import { isWorded } from '../decide/same-value.js';
import { requestsOfWrite } from '../decide/write-requests.js';
import { valueAsText } from '../definition/inputs.js';
import type { Step } from '../definition/steps.js';
import type { Notice } from '../injected/notices.js';
import type { Snapshot } from '../injected/snapshot.js';
import type { Execution } from './execution.js';
import type { Filled, ToolCall } from './page-context.js';
import type { WatchedRequest } from './request-watch.js';
import { answerInWords } from './site-tools.js';
import { added, noticeKey } from './snapshots.js';
import { unfilledFieldIn } from './unfilled-fields.js';

const MOST_LINES = 2000;

export function messageOf(
  { text, tone, field, isBanner, isMarkedInvalid }: Notice,
  filled: readonly Filled[],
  fields: Snapshot['fields'] = [],
): Message {
  const unplaced = (): Message => ({
    text,
    tone,
    isBanner,
    unfilled: tone === 'error' ? unfilledFieldIn(text, fields, filled) : undefined,
  });
  if (!field) return unplaced();
  const isLabelled = ({ label }: Filled): boolean =>
    [field.label, field.identity].some((name) => caseless(name) === caseless(label));
  const own = filled.find(({ held }) => held?.identity === field.identity) ?? filled.find(isLabelled);
  // A toast can lie beside any box, such as the page's search.
  if (!own && isBanner && !isMarkedInvalid) return unplaced();
  return { text, tone, field: own?.input ?? field.label, unfilled: own ? undefined : field.label, isMarkedInvalid };
}

function fateOfForm(filled: readonly Filled[], after: Snapshot | undefined): Evidence['form'] {
  const held = filled.flatMap((field) => field.held ?? []);
  if (held.length === 0) return 'none';
  const pairs = held.flatMap((before) => {
    const now = after?.fields.find(({ identity }) => identity === before.identity);
    return now ? [{ before: before.value, now: now.value }] : [];
  });
  // A list page can share one name with the form, as a filter.
  if (pairs.length * 2 < held.length || pairs.length === 0) return 'gone';
  const telling = pairs.filter(({ before }) => before !== false && valueAsText(before) !== '');
  const kept = telling.filter(({ before, now }) => valueAsText(before) === valueAsText(now));
  return kept.length * 2 >= telling.length ? 'kept' : 'cleared';
}

function evidenceOfCall({ tool, reply }: ToolCall): Evidence['call'] {
  const output = reply?.kind === 'answered' ? reply.output : null;
  const answer = output === null ? '' : answerInWords(output);
  const words = reply && 'words' in reply ? clip(reply.words, 500) : answer;
  return {
    tool: tool.name,
    isForm: Boolean(tool.form),
    ending: reply?.kind ?? 'silent',
    words,
    isText: typeof output === 'string',
  };
}

/** All that the current write step has sent, or was kept from sending. */
export function requestsOfStep({ watch, session }: Execution): WatchedRequest[] {
  return watch.requests.filter(({ request }) => request.startedAt >= session.activity.startedAt);
}

function sentByWrite(execution: Execution, step: Step, words: Words): Pick<Evidence, 'requests' | 'objection'> {
  const { watch, memory } = execution;
  const ofStep = requestsOfStep(execution);
  const worded = watch.typed.values.some(isWorded);
  const background = {
    shown: words.newLines,
    errors: words.newMessages.flatMap(({ tone, text }) => (tone === 'error' || tone === 'warning' ? text : [])),
    patterns: knownWrite(memory?.patterns ?? {}, step.id).outcomes,
    areValuesUnsent: worded && watch.requests.every(({ carried }) => carried.length === 0),
  };
  return {
    requests: requestsOfWrite(
      ofStep.filter(({ fate }) => fate === 'declared'),
      background,
    ),
    objection: ofStep.find(({ objection }) => objection)?.objection,
  };
}

/** Whether the tab was loaded by a GET after the write: at its old address, or at one with an id that the run has not met. */
function isFreshFromServer({ traffic, activity }: Session, before: Snapshot, after: Snapshot): boolean {
  const pages = traffic.since(0).filter(({ isTop }) => isTop);
  const last = pages.at(-1);
  const [write] = traffic.since(activity.startedAt);
  if (!last || last === write || last.startedAt < activity.startedAt || last.method !== 'GET' || last.status !== 200)
    return false;
  if (after.url.split('#')[0] === before.url.split('#')[0]) return true;
  const earlier = [
    before.url,
    ...pages.filter(({ startedAt }) => startedAt < activity.startedAt).map(({ url }) => url),
  ];
  const idsIn = (url: string): string[] =>
    url.replace(/^\w+:\/\/[^/]+/, '').match(/(?<=\/|[?&_]id=)[\w-]*\d[\w-]*/g) ?? [];
  return idsIn(last.url).some((id) => !earlier.flatMap(idsIn).includes(id));
}

function furtherSubmitOf(before: Snapshot, after: Snapshot | undefined, values: string[]): Evidence['furtherSubmit'] {
  const isNew = (button: string): boolean => !before.furtherSubmits.some((other) => other.button === button);
  const offers = (after?.furtherSubmits ?? []).map(({ button, hidden }) => ({
    button,
    holdsValues: values.some((value) => hidden.some((held) => holdsText(held, value))),
  }));
  return offers.find(({ holdsValues }) => holdsValues) ?? offers.find(({ button }) => isNew(button));
}

type Words = Pick<Evidence, 'newLines' | 'newProse' | 'newMessages' | 'standingErrors'>;

function wordsSince({ session, filled }: Execution, before: Snapshot, after?: Snapshot, earlier?: Evidence): Words {
  const { notices = [], lines = [], prose = [] } = after ?? {};
  const unseen = added(before.notices, notices, noticeKey);
  const newNotices = notices.filter((notice) => notice.isSaidAgain || unseen.includes(notice));
  const alerts = session.activity.dialogs.filter(({ type }) => type === 'alert').map(({ message }) => message);
  const messages: Message[] = [
    ...newNotices.map((notice) => messageOf(notice, filled, after?.fields)),
    ...alerts.map((text): Message => ({ text, tone: 'neutral' })),
  ];
  // What a message says while the write is under way is no part of how it ended.
  const isProgress = ({ text }: Message): boolean => /(…|\.\.\.)$/.test(text);
  const passing = (earlier?.newMessages ?? []).filter((one) => one.tone !== 'plain' && !one.field && !isProgress(one));
  const drawn = added(before.lines, lines, String).slice(0, MOST_LINES);
  const repeated = newNotices.filter(({ isSaidAgain }) => isSaidAgain);
  const said = [...[...passing, ...repeated].map(({ text }) => text), ...alerts];
  const standing = notices.filter((notice) => notice.tone === 'error' && notice.field && !newNotices.includes(notice));
  const shortened = (line: string): string => clip(line, 1000);
  return {
    newLines: [...drawn, ...added(drawn, [...new Set(said)], String)].map(shortened),
    newProse: prose.filter((line) => drawn.includes(line)).map(shortened),
    newMessages: [...added(messages, passing, ({ text }) => text), ...messages],
    standingErrors: standing.map((notice) => messageOf(notice, filled)),
  };
}

/** Compares the page with how it was before the click. A message that came and went is kept from `earlier`. */
export function gatherEvidence(
  execution: Execution,
  step: Step,
  { before, after }: { before: Snapshot; after: Snapshot | undefined },
  earlier?: Evidence,
): Evidence {
  const { session, filled, watch } = execution;
  const { call } = execution.notes;
  const { activity, stepTraffic } = session;
  const [first] = stepTraffic;
  const values = watch.typed.values.filter((value) => value.length > 2);
  const question = activity.dialogs.find(({ type }) => type !== 'alert');
  const isNewDocument = after?.documentId !== before.documentId;
  const words = wordsSince(execution, before, after, earlier);
  return {
    ...sentByWrite(execution, step, words),
    ...words,
    hasTimers: !isNewDocument && (after?.newestTimerAt ?? 0) > before.takenAt,
    urlBefore: before.url,
    url: after?.url ?? (session.isAlive ? new URL(session.tab.url).origin : ''),
    returnUrl: first?.method === 'GET' && first.url === after?.url.split('#')[0] ? undefined : after?.url,
    headline: added([before.title, before.heading], after ? [after.title, after.heading] : [], String).join(' · '),
    pageStatus: stepTraffic.findLast(({ isTop }) => isTop)?.status,
    isNewDocument,
    isFreshFromServer: after && isFreshFromServer(session, before, after),
    isUnreadable: !after,
    form: fateOfForm(filled, after),
    furtherSubmit: furtherSubmitOf(before, after, values),
    asksForSignIn: before.asksForSignIn ? undefined : after?.asksForSignIn,
    showsPuzzle: after?.showsPuzzle && !before.showsPuzzle,
    hasNewDialog: after?.question !== undefined && after.question !== before.question && !isNewDocument,
    declinedDialog: question && !activity.dialogAnswer ? quote(question.message) : undefined,
    values,
    parameters: watch.rules?.parameters.map(([, text]) => text),
    call: call && evidenceOfCall(call),
  };
}
