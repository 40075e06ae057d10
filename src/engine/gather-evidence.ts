import { caseless, clip, quote } from '../base/text.js';
import type { Evidence, Message } from '../decide/evidence.js';
import { valueAsText } from '../definition/inputs.js';
import type { Notice } from '../injected/notices.js';
import type { Snapshot } from '../injected/snapshot.js';
import { StepFailure } from './failure.js';
import { survey } from './frames.js';
import type { Filled, PageContext, ToolCall } from './page-context.js';
import { sentRequests } from './sent-requests.js';
import { answerInWords } from './site-tools.js';

const MOST_LINES = 2000;

/** One snapshot of the tab and its frames; undefined when the tab may not be read. */
export async function takeSnapshot(context: PageContext, isBeforeWrite = false): Promise<Snapshot | undefined> {
  try {
    const answers = await survey(context, (frame) => frame.call('snapshot', isBeforeWrite));
    const [main, ...inner] = answers.map(({ answer }) => answer);
    if (!main) return undefined;
    const all = [main, ...inner];
    return {
      ...main,
      lines: all.flatMap((snapshot) => snapshot.lines),
      notices: all.flatMap((snapshot) => snapshot.notices),
      fields: all.flatMap((snapshot) => snapshot.fields),
      asksForSignIn: all.find((snapshot) => snapshot.asksForSignIn)?.asksForSignIn,
    };
  } catch (error) {
    if (error instanceof StepFailure) return undefined;
    throw error;
  }
}

/** The items of `after` that `before` cannot account for, counting repeats. */
export function added<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const item of before) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return after.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

export function noticeKey({ text, field }: Notice): string {
  return `${field?.identity} ${text}`;
}

export function messageOf(
  { text, tone, field, isBanner, isMarkedInvalid }: Notice,
  filled: readonly Filled[],
): Message {
  if (!field) return { text, tone, isBanner };
  const isLabelled = ({ label }: Filled): boolean =>
    [field.label, field.identity].some((name) => caseless(name) === caseless(label));
  const own = filled.find(({ held }) => held?.identity === field.identity) ?? filled.find(isLabelled);
  return { text, tone, field: own?.input ?? field.label, isMarkedInvalid };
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

/** Compares the page with how it was before the click. A message that came and went is kept from `earlier`. */
export function gatherEvidence(
  context: PageContext,
  before: Snapshot,
  after: Snapshot | undefined,
  earlier?: Evidence,
): Evidence {
  const { session, filled } = context;
  const { call } = context.notes;
  const { activity } = session;
  const exchanges = session.traffic.since(activity.startedAt);
  const typed = filled.flatMap(({ held }) => (typeof held?.value === 'string' && held.value ? [held.value] : []));
  typed.push(...(call?.texts ?? []));
  const values = typed.filter((value) => value.length > 2);
  const usedSocket = session.traffic.socketUsedAt >= activity.startedAt;
  const newNotices = added(before.notices, after?.notices ?? [], noticeKey);
  const alerts = activity.dialogs.filter(({ type }) => type === 'alert').map(({ message }) => message);
  const messages: Message[] = [
    ...newNotices.map((notice) => messageOf(notice, filled)),
    ...alerts.map((text): Message => ({ text, tone: 'neutral' })),
  ];
  const passing = (earlier?.newMessages ?? []).filter(({ tone, field }) => tone !== 'plain' && !field);
  const newMessages = [...added(messages, passing, ({ text }) => text), ...messages];
  const newLines = added(before.lines, after?.lines ?? [], String).slice(0, MOST_LINES);
  const question = activity.dialogs.find(({ type }) => type !== 'alert');
  const standing = (after?.notices ?? []).filter(
    (notice) => notice.tone === 'error' && notice.field && !newNotices.includes(notice),
  );
  return session.redactor.clean({
    urlBefore: before.url,
    url: after?.url ?? (session.isAlive ? new URL(session.tab.url).origin : ''),
    returnUrl: exchanges[0]?.method === 'GET' && exchanges[0].url === after?.url.split('#')[0] ? undefined : after?.url,
    headline: added([before.title, before.heading], after ? [after.title, after.heading] : [], String).join(' · '),
    pageStatus: exchanges.findLast(({ isTop }) => isTop)?.status,
    isNewDocument: after?.documentId !== before.documentId,
    isUnreadable: !after,
    newLines: [...newLines, ...added(newLines, [...passing.map(({ text }) => text), ...alerts], String)].map((line) =>
      clip(line, 1000),
    ),
    newMessages,
    standingErrors: standing.map((notice) => messageOf(notice, filled)),
    requests: sentRequests(exchanges, before.url, typed),
    usedSocket,
    wasSilent: exchanges.length === 0 && !usedSocket,
    form: fateOfForm(filled, after),
    asksForSignIn: before.asksForSignIn ? undefined : after?.asksForSignIn,
    showsPuzzle: after?.showsPuzzle && !before.showsPuzzle,
    hasNewDialog:
      after?.question !== undefined && after.question !== before.question && after.documentId === before.documentId,
    declinedDialog: question && !activity.dialogAnswer ? quote(question.message) : undefined,
    values,
    call: call && evidenceOfCall(call),
  });
}
