import type { BrowserReport, Entry } from '../../browser/recording/recording.js';
import type { FieldState } from '../../injected/field-state.js';
import type { Enter, Mark, Press, Showing, Touch, View } from '../../injected/recorder/reports.js';

type Arrival = Extract<BrowserReport, { type: 'arrival' }>;
export type UserEvent = Press | Enter | Touch | Mark | Arrival | { type: 'secret'; label: string };

/** One thing that the person did, with all that followed before the next. */
export interface UserAction<Kind extends UserEvent = UserEvent> {
  event: Kind;
  tab: string;
  /** The tab's address when the action began. */
  address: string;
  origin?: string;
  before?: View;
  /** The action's own document, afterwards. */
  after?: View;
  /** The page that the tab showed in the end. */
  outcome?: View;
  shownBy?: UserAction;
  within?: UserAction;
  /** Where the tab went, or a pop-up that it opened. */
  arrivals: string[];
  requests: Extract<BrowserReport, { type: 'request' }>[];
  dialog?: 'accept' | 'dismiss';
  hasDownloaded?: boolean;
  hasLoadedFrame?: boolean;
  /** The moves that began with this action, and the action with which they ended. */
  showing?: { report: Showing; last: UserAction };
  /** Of a touched field: each value that it took, and the action that was then the latest. */
  readings: { field: FieldState; during: UserAction }[];
}

export function isOf<Type extends UserEvent['type']>(
  action: UserAction | undefined,
  type: Type,
): action is UserAction<Extract<UserEvent, { type: Type }>> {
  return action?.event.type === type;
}

/** Errors on a newly loaded page count as new, although an earlier try had the same. */
export function newErrorsOf({ before, outcome, arrivals }: UserAction): string[] {
  return outcome?.errors.filter((text) => arrivals.length > 0 || !before?.errors.includes(text)) ?? [];
}

function noteEffect(action: UserAction, entry: BrowserReport): void {
  if (entry.type === 'arrival') action.arrivals.push(entry.url);
  if (entry.type === 'request') action.requests.push(entry);
  if (entry.type === 'dialog') action.dialog = entry.isAccepted ? 'accept' : 'dismiss';
  if (entry.type === 'download') action.hasDownloaded = true;
  if (entry.type === 'frame_load') action.hasLoadedFrame = true;
}

export function userActionsOf(entries: readonly Entry[]): UserAction[] {
  const actions: UserAction[] = [];
  const addresses = new Map<string, string>();
  const views = new Map<string, View>();
  const numbered = new Map<string, UserAction>();
  const showings = new Map<string, UserAction>();
  let latestDocument: string | undefined;
  for (const entry of entries) {
    const { tab } = entry;
    const latest = actions.at(-1);
    const begun = { tab, address: addresses.get(tab) ?? '', arrivals: [], requests: [], readings: [] };
    if (!('document' in entry)) {
      if (entry.type === 'arrival') addresses.set(tab, entry.url);
      if (entry.type === 'arrival' && (entry.how !== 'page' || !latest))
        actions.push({ ...begun, event: entry, arrivals: [entry.url] });
      else if (latest) noteEffect(latest, entry);
      continue;
    }
    const { document, origin } = entry;
    const gesture = (number: number | undefined): UserAction | undefined => numbered.get(`${document} ${number}`);
    if (entry.type === 'view') {
      views.set(document, entry);
      if (latest && document === latestDocument) latest.after = entry;
      if (latest && (document === latestDocument || entry.heading)) latest.outcome = entry;
    } else if (entry.type === 'showing') {
      const first = showings.get(`${document} ${entry.serial}`) ?? latest;
      if (!first || !latest) continue;
      showings.set(`${document} ${entry.serial}`, first);
      const earlier = first.showing?.report.serial === entry.serial ? first.showing : undefined;
      if (first.showing && !earlier) continue;
      first.showing = {
        report: entry,
        last: earlier?.report.moves.length === entry.moves.length ? earlier.last : latest,
      };
    } else if (entry.type === 'value') {
      if (latest) gesture(entry.of)?.readings.push({ field: entry.field, during: latest });
    } else if (entry.type !== 'mode') {
      const view = views.get(document);
      const action: UserAction = { ...begun, event: entry, origin, before: view, after: view, outcome: view };
      if ('number' in entry) {
        Object.assign(action, { shownBy: gesture(entry.shownBy), within: gesture(entry.within) });
        numbered.set(`${document} ${entry.number}`, action);
      }
      latestDocument = document;
      actions.push(action);
    }
  }
  return actions;
}
