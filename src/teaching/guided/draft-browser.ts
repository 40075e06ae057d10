import type { AccountSession } from '../../accounts/account-session.js';
import type { Pause } from '../../accounts/pause.js';
import { fingerprint } from '../../base/json.js';
import { originOf } from '../../base/origin.js';
import type { PageTool } from '../../browser/page-tools.js';
import type { Definition } from '../../definition/definition.js';
import type { Values } from '../../definition/inputs.js';
import type { Patterns } from '../../definition/patterns.js';
import { withSecrets } from '../../definition/secret-inputs.js';
import { isWrite, type Step } from '../../definition/steps.js';
import { type Execution, optionsFor } from '../../engine/execution.js';
import { StepFailure } from '../../engine/failure.js';
import type { Host } from '../../engine/host.js';
import { valuesWith } from '../../engine/loop-values.js';
import { memoryOf } from '../../engine/memory.js';
import { runStep, type StepReport } from '../../engine/run-step.js';
import { toolsOfPage } from '../../engine/site-tools.js';
import { liveList } from '../../runs/collected-lists.js';
import { LiveBrowser, openLiveSession } from '../../runs/live-session.js';
import { leavesRow } from '../../runs/way-back.js';
import type { Account } from '../../store/accounts.js';
import type { KeptList } from '../../store/records.js';
import type { Work } from './draft.js';
import { examplesOf, inputsUsedBy } from './examples.js';
import { type Branch, needPage } from './nesting.js';
import { type DraftAccess, originsWith, requireAccess } from './permission.js';
import { type RowInHand, subjectOf } from './tested-rows.js';

type Known = Pick<Execution, 'values' | 'collected' | 'lists'>;

function trailOf(definition: Definition, steps: readonly Step[]): string {
  return fingerprint([
    steps,
    inputsUsedBy(definition, steps).map(({ example, default: fallback, inputs }) => example ?? fallback ?? inputs),
  ]);
}

/** A draft's live browser. It remembers which steps led to its page, so that it is taken there again only when needed. */
export class DraftBrowser extends LiveBrowser<{ identity?: string; abort: AbortController }> {
  /** What the pages on the way have offered, by name. */
  readonly siteTools = new Map<string, PageTool>();
  /** The steps are tried for real, on the way to a test submission. At any other time all that may save is held back. */
  isForReal = false;
  /** By `if`: where its condition led when it was last judged. */
  readonly branches = new Map<string, Branch>();
  /** The runs of used WBTs whose end no reply has told yet. */
  readonly unreported = new Set<string>();
  /** The loops that it is inside, from the outermost. */
  rows: RowInHand[] = [];
  /** After a loop: the steps to the page that was left for it. */
  wayBack?: Step[];
  private withoutPage: Known = { values: {}, collected: {}, lists: new Map() };
  private origins: string[] = [];
  private trail?: string;
  private readonly memory = memoryOf({});

  constructor(readonly pause: Pause) {
    super();
  }

  override get isOpen(): boolean {
    return super.isOpen && !this.open?.abort.signal.aborted;
  }

  /** The page's address, unless the draft may not use that site. */
  get address(): string | undefined {
    const session = this.open?.execution.session;
    return session?.isAlive && this.origins.includes(originOf(session.tab.url) ?? '') ? session.tab.url : undefined;
  }

  /** What the steps so far have made known, with a page or without. */
  get known(): Known {
    return this.open?.execution ?? this.withoutPage;
  }

  /** As `prepare`, but a draft that only uses other WBTs gets no browser. */
  async prepareIfNeeded(context: DraftAccess, work: Work): Promise<void> {
    await (needPage(work.definition) ? this.prepare(context, work) : this.close());
  }

  signedIn<T>(work: () => Promise<T>): Promise<T> {
    return this.open ? this.accountSession.signedIn(work) : work();
  }

  /** Checks the caller's permission for this definition, and has a browser ready for it. */
  async prepare(
    context: DraftAccess,
    work: Pick<Work, 'definition' | 'learnt' | 'patterns'>,
    isForPerson = false,
  ): Promise<void> {
    const { definition, learnt, patterns = {} } = work;
    this.memory.learnt = learnt;
    const account = await requireAccess(context, definition);
    this.origins = originsWith(account, definition);
    this.pause.wbt = definition.name;
    const identity = account && `${account.id} ${account.browser} ${account.origin}`;
    if (!this.isOpen || this.open?.identity !== identity) {
      await this.close();
      const abort = new AbortController();
      const extra = {
        livePage: { id: context.draft.id, title: definition.name },
        waitListener: this.pause,
        signal: abort.signal,
        locale: patterns.locale,
      };
      // The owner has the page in the console, where a click cannot act on the site unrecorded.
      const wantsWindow =
        (isForPerson ? !context.caller.browser : !context.caller.isOwner) &&
        context.services.settings().window !== 'never';
      const accountSession = await openLiveSession(context, account, () => this.origins, wantsWindow, extra);
      this.open = { accountSession, execution: accountSession.execution({}), identity, abort };
      this.restart(definition);
    }
    this.learn(work, (known) => ({ ...known, locale: known.locale ?? this.accountSession.locale }));
    this.gatherValues(definition);
  }

  /** A further session within the same bounds, which leaves the draft's page as it is. */
  sessionAs(context: DraftAccess, account: Account | undefined): Promise<AccountSession> {
    return openLiveSession(context, account, () => this.origins, false, { locale: this.memory.patterns.locale });
  }

  restart(definition: Definition): void {
    this.rows = [];
    this.resume(definition, {}, []);
  }

  /** Begins anew after a write, in the rows that it was made for. */
  resume(definition: Definition, collected: Values, lists: readonly KeptList[]): void {
    const { open } = this;
    const live = new Map(lists.map((list) => [list.step.name, liveList(list)]));
    const known = { values: {}, collected: { ...collected }, lists: live };
    if (open) {
      const fresh = open.accountSession.execution({ ...examplesOf(definition), ...collected });
      open.execution = { ...fresh, ...known, memory: this.memory, options: { isTeaching: true } };
      open.execution.watch.reset();
    } else this.withoutPage = known;
    this.rows = this.rows.map((hand) => (hand.standsInFor ? { row: subjectOf(hand) } : hand));
    this.gatherValues(definition);
    this.trail = undefined;
    this.wayBack = undefined;
  }

  takeRow(definition: Definition, hand: RowInHand): void {
    this.rows = [...this.rows, hand];
    this.gatherValues(definition);
    this.trail = undefined;
  }

  dropRow(definition: Definition): void {
    this.rows = this.rows.slice(0, -1);
    this.gatherValues(definition);
    this.trail = undefined;
    if (this.open) this.execution.loop = {};
  }

  /** The lists that have been read, as they can be stored. The rows of a used WBT's are on no page of the draft. */
  keptLists(): KeptList[] {
    return [...this.known.lists.values()].map(({ testOf: _testOf, markOf, ...list }) => ({
      ...list,
      marks: list.step.name.includes('.')
        ? undefined
        : Array.from({ length: list.rows }, (_row, at) => markOf(at) ?? null),
    }));
  }

  private gatherValues(definition: Definition): void {
    const outer = { ...examplesOf(definition), ...this.known.collected };
    this.known.values = this.rows.reduce((values, { row }) => valuesWith(values, row.item), outer);
  }

  /** A page on which something was held back is not the one that a run comes to, and may still want to send it. */
  async undoHolding(): Promise<void> {
    if (!this.open) return;
    const { accountSession } = this;
    if (accountSession.watch.stopped.length === 0 && !accountSession.session.mayHoldQueuedWrite) return;
    await accountSession.dropQueuedWrites();
    this.leave();
  }

  /** Adds to what the draft knows of its site, from the next step on. */
  learn(work: Pick<Work, 'patterns'>, change: (patterns: Patterns) => Patterns): void {
    work.patterns = change(work.patterns ?? {});
    this.memory.patterns = work.patterns;
  }

  isAt(definition: Definition, steps: readonly Step[]): boolean {
    return this.isOpen && this.trail === trailOf(definition, steps);
  }

  arriveAt(definition: Definition, steps: readonly Step[]): void {
    this.trail = trailOf(definition, steps);
  }

  leave(): void {
    this.trail = undefined;
  }

  /** Runs a step. An origin that it leads to joins the definition, if the caller may go there. */
  async run(
    context: DraftAccess,
    definition: Definition,
    step: Step,
    beforeWrite: Host['beforeWrite'] = async () => 'hold',
  ): Promise<StepReport> {
    const { execution } = this;
    execution.host.beforeWrite = beforeWrite;
    execution.host.noteSecret = async (name) => {
      definition.inputs = withSecrets(definition.inputs, [name]);
    };
    const ofWriter = this.isForReal ? 'teaching' : 'holding';
    const gate = definition.wbt_type === 'getting_data' ? 'reading' : ofWriter;
    execution.options = { ...optionsFor(definition), gate, isTeaching: true };
    this.trail = undefined;
    const report = await runStep(execution, step).catch(async (error) => {
      if (error instanceof StepFailure && (await this.widen(context, definition, error.details.origin)))
        return runStep(execution, step);
      throw error;
    });
    if (leavesRow(step) && !report.isSkipped) execution.loop = { ...execution.loop, isInRow: false };
    if (!isWrite(step)) await this.widen(context, definition, originOf(execution.session.tab.url));
    await this.noteTools();
    return report;
  }

  async noteTools(): Promise<void> {
    // They are only a hint, so a page that cannot be asked just now counts as having none.
    for (const tool of await toolsOfPage(this.execution).catch(() => [])) this.siteTools.set(tool.name, tool);
  }

  /** Ends a call that waits for the owner, so that another can have its turn. */
  interrupt(): void {
    if (this.pause.request) this.open?.abort.abort(new StepFailure('cancelled', 'Another call came meanwhile.'));
  }

  async close(): Promise<void> {
    this.interrupt();
    const accountSession = this.open?.accountSession;
    this.open = undefined;
    this.trail = undefined;
    await accountSession?.end(false);
  }

  async widen(context: DraftAccess, definition: Definition, origin: string | undefined): Promise<boolean> {
    if (origin === undefined || this.origins.includes(origin)) return false;
    definition.origins.push(origin);
    this.origins = originsWith(await requireAccess(context, definition), definition);
    return true;
  }
}
