import { readFileSync } from 'node:fs';
import { ChangeSignal } from '../../base/change-signal.js';
import { Deadline } from '../../base/deadline.js';
import { packageFile } from '../../base/installation.js';
import { originOf } from '../../base/origin.js';
import { carriesToken } from '../../decide/operation.js';
import { couldWrite } from '../../decide/request-kind.js';
import { BINDING, type Mode, type PageReport, WORLD } from '../../injected/recorder/reports.js';
import { type Cdp, unlessClosed } from '../cdp.js';
import type { FrameTree } from '../tab.js';

/** What the browser did. `typed` is an address that no page asked for. */
export type BrowserReport =
  | { type: 'arrival'; url: string; how: 'page' | 'typed' | 'history' | 'reload' }
  | { type: 'request'; method: string; url: string; isDocument: boolean }
  | { type: 'dialog'; isAccepted: boolean }
  | { type: 'download' }
  | { type: 'frame_load' };

export type Entry = (PageReport | BrowserReport) & { tab: string };

const MOST_ENTRIES = 20_000;
const ANSWER_MS = 3000;

function installation(isOfOneField: boolean): string {
  const bundle = readFileSync(packageFile('dist/injected/recorder-bundle.js'), 'utf8');
  return `globalThis.recorder ??= (() => { ${bundle}; return injected; })(); globalThis.recorder.setMode('record'); ${isOfOneField ? 'recorder.askForOneField()' : ''}`;
}

function frameIdsOf({ frame, childFrames = [] }: FrameTree): string[] {
  return [frame.id, ...childFrames.flatMap(frameIdsOf)];
}

/** The evidence of one demonstration, from whichever browser. It is kept in memory alone. */
export class Recording {
  readonly entries: Entry[] = [];
  readonly changed = new ChangeSignal();
  isDone = false;
  private readonly sessions = new Set<Cdp>();
  private readonly heard = new Set<string>();

  constructor(private readonly isOfOneField = false) {}

  /** Records in all the frames of a session: a tab's own, or that of a frame from another site. */
  async listenTo(cdp: Cdp, tab: string, isTop: boolean): Promise<void> {
    if (this.sessions.has(cdp)) return;
    this.sessions.add(cdp);
    cdp.on('Runtime.bindingCalled', ({ name, payload }) => {
      if (name === BINDING) this.hear(tab, JSON.parse(payload));
    });
    cdp.on(
      'Network.requestWillBeSent',
      ({ request: { method, url, postData: body }, type, frameId, redirectResponse }) => {
        const isDocument = type === 'Document';
        if (isDocument && frameId !== tab) this.note(tab, { type: 'frame_load' });
        if (!['Document', 'XHR', 'Fetch'].includes(type ?? '')) return;
        const link =
          isDocument && method === 'GET' && frameId === tab
            ? this.writingLink(tab, redirectResponse?.url, url)
            : undefined;
        if (link || couldWrite({ channel: isDocument ? 'document' : 'script', method, url, body }))
          this.note(tab, { type: 'request', method, url: (link ?? url).replace(/[?#].*/s, ''), isDocument });
      },
    );
    cdp.on('Page.javascriptDialogClosed', ({ result }) => this.note(tab, { type: 'dialog', isAccepted: result }));
    cdp.on('Page.downloadWillBegin', () => this.note(tab, { type: 'download' }));
    if (isTop) this.followAddress(cdp, tab);
    const [{ frameTree }] = await Promise.all([
      cdp.send('Page.getFrameTree'),
      cdp.send('Page.enable'),
      cdp.send('Runtime.enable'),
      cdp.send('Network.enable'),
      // Only the isolated world is given this, so no script of the page can report anything.
      cdp.send('Runtime.addBinding', { name: BINDING, executionContextName: WORLD }),
    ]);
    if (isTop)
      this.note(tab, { type: 'arrival', url: frameTree.frame.url + (frameTree.frame.urlFragment ?? ''), how: 'page' });
    await cdp.send('Page.addScriptToEvaluateOnNewDocument', {
      source: installation(this.isOfOneField),
      worldName: WORLD,
      runImmediately: true,
    });
  }

  /** Each frame reports what it has not yet, and takes the mode. */
  setMode(mode: Mode): Promise<void> {
    return this.tellFrames(`recorder.setMode('${mode}')`);
  }

  /** Fetches the reports that were made while the debugger was away. */
  catchUp(): Promise<void> {
    return this.tellFrames('recorder.repeat()');
  }

  async finish(): Promise<Entry[]> {
    await this.setMode('off');
    this.sessions.clear();
    return [...this.entries];
  }

  private async tellFrames(expression: string): Promise<void> {
    async function tell(cdp: Cdp): Promise<void> {
      const { frameTree } = await cdp.send('Page.getFrameTree');
      const told = frameIdsOf(frameTree).map(async (frameId) => {
        const { executionContextId } = await cdp.send('Page.createIsolatedWorld', { frameId, worldName: WORLD });
        await cdp.send('Runtime.evaluate', { expression, contextId: executionContextId });
      });
      await Promise.allSettled(told);
    }
    await new Deadline(ANSWER_MS).attempt(Promise.all([...this.sessions].map((cdp) => unlessClosed(tell(cdp)))));
  }

  /** A link that saves holds a token, or leads back to its own page. Either way it is answered with a redirect. */
  private writingLink(tab: string, from: string | undefined, to: string): string | undefined {
    const last = this.entries.findLast((entry) => entry.tab === tab && ['arrival', 'request'].includes(entry.type));
    if (from === undefined || last?.type !== 'arrival') return undefined;
    return carriesToken(from) || last.url.split('#')[0] === to ? from : undefined;
  }

  private hear(tab: string, report: PageReport): void {
    const { document, ordinal } = report;
    if (this.heard.has(`${document} ${ordinal}`)) return;
    this.heard.add(`${document} ${ordinal}`);
    const isLater = (entry: Entry): boolean =>
      'ordinal' in entry && entry.document === document && entry.ordinal > ordinal;
    if (report.type !== 'mode') this.note(tab, report, this.entries.findIndex(isLater));
    else if (report.mode === 'off') this.end();
    else void this.setMode(report.mode);
  }

  end(): void {
    this.isDone = true;
    this.changed.emit();
  }

  private note(tab: string, report: PageReport | BrowserReport, before = -1): void {
    if (report.type === 'arrival' && !originOf(report.url)) return;
    if (this.entries.length < MOST_ENTRIES)
      this.entries.splice(before < 0 ? this.entries.length : before, 0, { ...report, tab });
    else this.end();
  }

  private followAddress(cdp: Cdp, tab: string): void {
    let how: Extract<BrowserReport, { type: 'arrival' }>['how'] = 'page';
    let isAsked = false;
    const arrive = (frameId: string, url: string): void => {
      if (frameId !== tab) return;
      this.note(tab, { type: 'arrival', url, how });
      [how, isAsked] = ['page', false];
    };
    cdp.on('Page.frameRequestedNavigation', ({ frameId }) => {
      isAsked ||= frameId === tab;
    });
    cdp.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
      if (frameId !== tab) return;
      // A pop-up's first address is its opener's doing.
      const isFirst = !this.entries.some((entry) => entry.tab === tab && entry.type === 'arrival');
      if (navigationType.startsWith('history')) how = 'history';
      else if (isAsked || isFirst) how = 'page';
      else how = navigationType.startsWith('reload') ? 'reload' : 'typed';
    });
    cdp.on('Page.frameNavigated', ({ frame }) => arrive(frame.id, frame.url + (frame.urlFragment ?? '')));
    cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => arrive(frameId, url));
  }
}
