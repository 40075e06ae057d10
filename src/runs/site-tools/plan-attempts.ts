import type { Db } from '../../store/database.js';
import { readMeta, writeMeta } from '../../store/meta.js';
import { type Run, runById } from '../../store/runs.js';
import { REPEAT_WINDOW_MS } from '../admission.js';
import { callOf } from './call.js';

/** What one client's recent plans on one site have called, so that a repair writes nothing a second time. */

interface Attempt {
  /** A digest of the plan. */
  plan: string;
  runs: string[];
  at: number;
  hasWorked?: true;
}

/** A call that is not to be made again, with the tool for whose sake that is. */
interface Kept {
  run: Run;
  writer: string;
}

const KEPT_MS = 24 * 60 * 60 * 1000;
const MOST_ATTEMPTS = 50;

function isBinding({ finished_at, written, status }: Run): boolean {
  if (!finished_at || written !== 'no') return true;
  return status === 'denied' && Date.now() - finished_at.getTime() < REPEAT_WINDOW_MS;
}

/** The reads before a write are kept with it: a new answer could turn it into another write. */
async function keptOf(db: Db, attempt: Attempt): Promise<Kept[]> {
  const runs = (await Promise.all(attempt.runs.map((id) => runById(db, id)))).filter((run) => run !== undefined);
  return runs.flatMap((run, index) => {
    const write = runs.slice(index).find(isBinding);
    return write ? [{ run, writer: callOf(write).tool }] : [];
  });
}

export class Attempts {
  private readonly used = new Set<string>();

  private constructor(
    private readonly key: string,
    private earlier: { attempt: Attempt; kept: Kept[] }[],
    private readonly current: Attempt,
  ) {}

  /** A plan that has worked binds only itself: when it is sent again at once, or to be saved. */
  static async begin(db: Db, key: string, plan: string, isSaving: boolean): Promise<Attempts> {
    const stored = (await readMeta<Attempt[]>(db, key)) ?? [];
    const recent = stored.filter(({ at }) => Date.now() - at < KEPT_MS);
    const earlier = await Promise.all(recent.map(async (attempt) => ({ attempt, kept: await keptOf(db, attempt) })));
    const withWrites = earlier.filter(({ kept }) => kept.length > 0).slice(-MOST_ATTEMPTS);
    const binds = ({ hasWorked, plan: digest, at }: Attempt): boolean =>
      !hasWorked || (digest === plan && (isSaving || Date.now() - at < REPEAT_WINDOW_MS));
    const marked = withWrites.map(({ attempt, kept }) => ({ attempt, kept: binds(attempt) ? kept : [] }));
    return new Attempts(key, marked, { plan, runs: [], at: Date.now() });
  }

  get problemId(): string | undefined {
    return this.unused()[0]?.run.problem_id;
  }

  /** The earlier run that stands for this call. `toCome` are the tools of this step and the later ones. */
  standIn(hash: string, toCome: readonly string[]): Run | undefined {
    return this.unused().find(({ run, writer }) => run.submitted_hash === hash && toCome.includes(writer))?.run;
  }

  /** The run in which this tool wrote with other input. */
  otherWrite(tool: string): Run | undefined {
    return this.unused().find(({ run }) => run.written !== 'no' && callOf(run).tool === tool)?.run;
  }

  add(db: Db, run: Run): Promise<void> {
    this.used.add(run.id);
    this.current.runs.push(run.id);
    return this.save(db);
  }

  /** The failed attempts that this plan has repaired bind no later one. */
  finish(db: Db, tools: readonly string[]): Promise<void> {
    this.current.hasWorked = true;
    this.earlier = this.earlier.filter(
      ({ kept }) => kept.length === 0 || !kept.every(({ writer }) => tools.includes(writer)),
    );
    return this.save(db);
  }

  private unused(): Kept[] {
    return this.earlier.flatMap(({ kept }) => kept).filter(({ run }) => !this.used.has(run.id));
  }

  private save(db: Db): Promise<void> {
    return writeMeta(db, this.key, [...this.earlier.map(({ attempt }) => attempt), this.current]);
  }
}
