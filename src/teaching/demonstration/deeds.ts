import type { BrowserReport, Entry } from '../../browser/recording/recording.js';
import type { FieldState } from '../../injected/field-state.js';
import type { Enter, Mark, Press, Touch, View } from '../../injected/recorder/reports.js';

type Arrival = Extract<BrowserReport, { type: 'arrival' }>;
export type Act = Press | Enter | Touch | Mark | Arrival | { type: 'secret'; label: string };

/** One thing that the person did, with all that followed before the next. */
export interface Deed<Kind extends Act = Act> {
  act: Kind;
  tab: string;
  /** Of the tab, when it began. */
  address: string;
  origin?: string;
  before?: View;
  /** Of its own document. */
  after?: View;
  /** Of the page that the tab showed in the end. */
  outcome?: View;
  shownBy?: Deed;
  within?: Deed;
  /** Where the tab went, or a pop-up that it opened. */
  arrivals: string[];
  requests: Extract<BrowserReport, { type: 'request' }>[];
  dialog?: 'accept' | 'dismiss';
  hasDownloaded?: boolean;
  hasLoadedFrame?: boolean;
  /** Of a touched field: each value that it took, and the deed that was then the latest. */
  readings: { field: FieldState; during: Deed }[];
}

export function isOf<Type extends Act['type']>(
  deed: Deed | undefined,
  type: Type,
): deed is Deed<Extract<Act, { type: Type }>> {
  return deed?.act.type === type;
}

/** Those that a page showed in a document of its own count as new, although an earlier try had the same. */
export function newErrorsOf({ before, outcome, arrivals }: Deed): string[] {
  return outcome?.errors.filter((text) => arrivals.length > 0 || !before?.errors.includes(text)) ?? [];
}

function noteEffect(deed: Deed, entry: BrowserReport): void {
  if (entry.type === 'arrival') deed.arrivals.push(entry.url);
  if (entry.type === 'request') deed.requests.push(entry);
  if (entry.type === 'dialog') deed.dialog = entry.isAccepted ? 'accept' : 'dismiss';
  if (entry.type === 'download') deed.hasDownloaded = true;
  if (entry.type === 'frame_load') deed.hasLoadedFrame = true;
}

export function deedsOf(entries: readonly Entry[]): Deed[] {
  const deeds: Deed[] = [];
  const addresses = new Map<string, string>();
  const views = new Map<string, View>();
  const numbered = new Map<string, Deed>();
  let latestDocument: string | undefined;
  for (const entry of entries) {
    const { tab } = entry;
    const latest = deeds.at(-1);
    const begun = { tab, address: addresses.get(tab) ?? '', arrivals: [], requests: [], readings: [] };
    if (!('document' in entry)) {
      if (entry.type === 'arrival') addresses.set(tab, entry.url);
      if (entry.type === 'arrival' && (entry.how !== 'page' || !latest))
        deeds.push({ ...begun, act: entry, arrivals: [entry.url] });
      else if (latest) noteEffect(latest, entry);
      continue;
    }
    const { document, origin } = entry;
    const gesture = (number: number | undefined): Deed | undefined => numbered.get(`${document} ${number}`);
    if (entry.type === 'view') {
      views.set(document, entry);
      if (latest && document === latestDocument) latest.after = entry;
      if (latest && (document === latestDocument || entry.heading)) latest.outcome = entry;
    } else if (entry.type === 'value') {
      if (latest) gesture(entry.of)?.readings.push({ field: entry.field, during: latest });
    } else if (entry.type !== 'mode') {
      const view = views.get(document);
      const deed: Deed = { ...begun, act: entry, origin, before: view, after: view, outcome: view };
      if ('number' in entry) {
        Object.assign(deed, { shownBy: gesture(entry.shownBy), within: gesture(entry.within) });
        numbered.set(`${document} ${entry.number}`, deed);
      }
      latestDocument = document;
      deeds.push(deed);
    }
  }
  return deeds;
}
