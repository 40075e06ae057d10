import { ChangeSignal } from '../base/change-signal.js';
import { WbtError } from '../base/errors.js';
import { fingerprint } from '../base/json.js';
import { KeyedQueue } from '../base/keyed-queue.js';
import { refusal } from '../base/schema.js';
import { quote, suggestion } from '../base/text.js';
import { patternsFor } from '../decide/lessons.js';
import { type Definition, everyStepOf, namesUsedBy } from '../definition/definition.js';
import type { Learnt } from '../definition/learnt.js';
import type { Patterns } from '../definition/patterns.js';
import { learntFor } from '../engine/memory.js';
import type { Db } from '../store/database.js';
import { addRevision, currentWbts, markTested, removedWbts, updateWbt, type Wbt } from '../store/wbts.js';
import { Feed } from './feed.js';
import { supposing } from './parts.js';
import { SearchIndex } from './search.js';
import { byName, healthStatusOf } from './state.js';
import { problemsOfUses } from './use-rules.js';

/** Done in the same transaction as a change, which it can stop by throwing. */
export type TransactionHook = (db: Db) => Promise<void>;

export interface Publication {
  id: string;
  definition: Definition;
  learnt: Learnt;
  patterns: Patterns;
  author: string;
  untested: boolean;
  needs_repair?: string | null;
  alongside?: TransactionHook;
}

type HealthChange = Partial<Pick<Wbt, 'needs_repair' | 'last_success_at'>> & { untested?: false };

/** The earliest pin first, and after the pins the latest publication. */
function byToolOrder(first: Wbt, second: Wbt): number {
  const pinOf = (wbt: Wbt): number => wbt.pin_change ?? Number.MAX_SAFE_INTEGER;
  return pinOf(first) - pinOf(second) || second.publish_change - first.publish_change;
}

/** The published WBTs. This process is their only writer, one change at a time, so it answers from memory. */
export class Catalog {
  /** Emits when the list of WBTs or of tools, or a tool's contract, may have changed. */
  readonly changed = new ChangeSignal();
  readonly feed = new Feed();
  private readonly withId = new Map<string, Wbt>();
  private readonly withName = new Map<string, Wbt>();
  /** The ids of those that use a name themselves, whether or not a WBT has it. */
  private readonly usersOfName = new Map<string, Set<string>>();
  private readonly index = new SearchIndex();
  private readonly queue = new KeyedQueue();
  /** Sorted when first asked for after a change. */
  private orders: { byName?: Wbt[]; byToolOrder?: Wbt[] } = {};

  constructor(private readonly db: Db) {}

  async load(): Promise<void> {
    const current = await currentWbts(this.db);
    await this.feed.load(this.db, [...current, ...(await removedWbts(this.db))]);
    for (const wbt of current) this.keep(wbt);
  }

  all(): readonly Wbt[] {
    this.orders.byName ??= [...this.withId.values()].sort(byName);
    return this.orders.byName;
  }

  /** Those that are tools of their own. Runs play no part in it, so only publishing, pinning and removing change it. */
  featured(most: number): Wbt[] {
    this.orders.byToolOrder ??= [...this.withId.values()].sort(byToolOrder);
    return this.orders.byToolOrder.slice(0, most);
  }

  /** Best match first. Equal ones go by name, so that pages do not overlap. */
  search(query: string): Wbt[] {
    return this.index
      .scores(query)
      .map(({ id, score }) => ({ wbt: this.get(id), score }))
      .sort((first, second) => second.score - first.score || byName(first.wbt, second.wbt))
      .map(({ wbt }) => wbt);
  }

  find(nameOrId: string): Wbt | undefined {
    return this.withId.get(nameOrId) ?? this.withName.get(nameOrId);
  }

  get(nameOrId: string): Wbt {
    const wbt = this.find(nameOrId);
    if (wbt) return wbt;
    throw new WbtError(
      'not_found',
      `There is no WBT ${quote(nameOrId)}.${suggestion(nameOrId, [...this.withName.keys()])}`,
      'wbt_list, or "wbt list", shows those there are.',
    );
  }

  /** Those that use one of these names, themselves or through others. */
  usersOf(...names: string[]): Wbt[] {
    const users = new Set<Wbt>();
    const used = new Set(names);
    for (const name of used) {
      for (const id of this.usersOfName.get(name) ?? []) {
        users.add(this.get(id));
        used.add(this.get(id).name);
      }
    }
    return [...users].sort(byName);
  }

  /** Its mode can be changed although a part no longer fits. */
  requireFit(definition: Definition, id: string): void {
    const earlier = this.withId.get(id)?.definition;
    const { wbt_automation_mode } = definition;
    if (earlier && fingerprint({ ...earlier, wbt_automation_mode }) === fingerprint(definition)) return;
    const problems = problemsOfUses(supposing(this, [], earlier?.name), definition);
    if (problems.length > 0) throw refusal('invalid_definition', problems, 'Nothing was published.');
  }

  requireFreeName(name: string, id: string): void {
    if ((this.find(name)?.id ?? id) === id) return;
    throw new WbtError(
      'conflict',
      `A WBT named "${name}" exists.`,
      'Choose another name, or change that one with the "edit" action.',
    );
  }

  publish({
    id,
    definition,
    learnt,
    patterns,
    author,
    untested,
    needs_repair = null,
    alongside,
  }: Publication): Promise<Wbt> {
    return this.queue.run('', async () => {
      this.requireFreeName(definition.name, id);
      this.requireFit(definition, id);
      const earlier = this.withId.get(id);
      const wbt: Wbt = {
        id,
        name: definition.name,
        revision: (earlier?.revision ?? 0) + 1,
        definition,
        untested,
        needs_repair,
        last_success_at: earlier?.last_success_at ?? null,
        last_change: this.feed.nextNumber,
        publish_change: this.feed.nextNumber,
        pin_change: earlier?.pin_change ?? null,
        created_at: earlier?.created_at ?? new Date(),
        removed_at: null,
      };
      const users = await this.db.transaction(async (transaction) => {
        await alongside?.(transaction);
        if (!earlier && this.feed.has(id))
          throw new WbtError('conflict', `${wbt.name} was removed meanwhile.`, 'Nothing was published.');
        const steps = everyStepOf(definition);
        const isStep = (stepId: string): boolean => steps.some((step) => step.id === stepId);
        const learning = { learnt: learntFor(steps, learnt), patterns: patternsFor(patterns, isStep) };
        await addRevision(transaction, wbt, learning, author);
        return this.passOn(transaction, wbt, earlier?.name);
      });
      for (const changed of [wbt, ...users]) this.keep(changed);
      this.changed.emit();
      return wbt;
    });
  }

  /** Records what a run showed, unless a newer revision has been published since. */
  noteHealth(id: string, revision: number, news: HealthChange): Promise<void> {
    return this.queue.run('', async () => {
      const before = this.withId.get(id);
      if (before?.revision !== revision) return;
      const after = { ...before, ...news };
      const isProven = before.untested && !after.untested;
      if (isProven || healthStatusOf(after) !== healthStatusOf(before)) after.last_change = this.feed.nextNumber;
      const { needs_repair, last_success_at, last_change } = after;
      const users = await this.db.transaction(async (transaction) => {
        await updateWbt(transaction, id, { needs_repair, last_success_at, last_change });
        if (isProven) await markTested(transaction, id, revision);
        return last_change === before.last_change ? [] : this.passOn(transaction, after);
      });
      for (const changed of [after, ...users]) this.keep(changed);
      if (isProven) this.changed.emit();
    });
  }

  pin(id: string, isPinned: boolean): Promise<void> {
    return this.queue.run('', async () => {
      const wbt = this.get(id);
      if (isPinned === (wbt.pin_change !== null)) return;
      const last_change = this.feed.nextNumber;
      const change = { last_change, pin_change: isPinned ? last_change : null };
      await updateWbt(this.db, id, change);
      this.keep({ ...wbt, ...change });
      this.changed.emit();
    });
  }

  /** Its revisions and runs stay in the database. */
  remove(id: string, alongside?: TransactionHook): Promise<void> {
    return this.queue.run('', async () => {
      const wbt = this.get(id);
      const last_change = this.feed.nextNumber;
      const users = await this.db.transaction(async (transaction) => {
        await alongside?.(transaction);
        await updateWbt(transaction, id, { removed_at: new Date(), last_change });
        return this.passOn(transaction, { ...wbt, last_change });
      });
      this.forget(wbt);
      this.index.put(id, undefined);
      this.feed.note({ id, last_change });
      for (const user of users) this.keep(user);
      this.orders = {};
      this.changed.emit();
    });
  }

  /** The mode, health and data of a WBT are those of its parts too, so the feed has it again after their change. */
  private async passOn(db: Db, part: Wbt, earlierName = part.name): Promise<Wbt[]> {
    const users = this.usersOf(part.name, earlierName)
      .filter(({ id }) => id !== part.id)
      .map((user, index) => ({ ...user, last_change: part.last_change + 1 + index }));
    for (const { id, last_change } of users) await updateWbt(db, id, { last_change });
    return users;
  }

  private forget({ id, name, definition }: Wbt): void {
    this.withId.delete(id);
    this.withName.delete(name);
    for (const used of namesUsedBy(definition)) this.usersOfName.get(used)?.delete(id);
  }

  private keep(wbt: Wbt): void {
    const earlier = this.withId.get(wbt.id);
    if (earlier) this.forget(earlier);
    for (const used of namesUsedBy(wbt.definition))
      this.usersOfName.set(used, (this.usersOfName.get(used) ?? new Set<string>()).add(wbt.id));
    this.withId.set(wbt.id, wbt);
    this.withName.set(wbt.name, wbt);
    if (earlier?.revision !== wbt.revision) this.index.put(wbt.id, wbt.definition);
    this.feed.note(wbt);
    this.orders = {};
  }
}
