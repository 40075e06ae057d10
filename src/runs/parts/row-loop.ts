import { LIMITS } from '../../base/limits.js';
import { counted } from '../../base/text.js';
import type { Parameter, Values } from '../../definition/inputs.js';
import type { StepOf } from '../../definition/steps.js';
import { wholeReference } from '../../definition/template.js';
import { StepFailure } from '../../engine/failure.js';
import type { Db } from '../../store/database.js';
import { lockRowsOf, wholeOf } from '../../store/parts.js';
import { latestOnTopic } from '../../store/requests.js';
import type { Run } from '../../store/runs.js';
import { approvalQuestion } from '../approval-question.js';
import { reopenRun } from '../going-on.js';
import { valuesOf } from '../position.js';
import type { Conducting, StepEnd } from './conducting.js';
import { rowsAt } from './given-rows.js';
import type { PartCall } from './part-runs.js';
import { isStruck, joinedRows, rowReports, shortfallOf, type Tally, tallyInWords } from './row-report.js';
import { type Standing, standingsOf } from './row-standing.js';
import { isOverCollected, listNameOf, type Row } from './rows.js';

/** An `each` that writes: every row is a run of its own, with its own intent, verdict and key. */

type Loop = StepOf<'each'>;

/** After this many in a row the site is taken to be down or changed, and more tries would only leave more in doubt. */
const MOST_FAILURES = 3;
const OF_THE_SITE = ['failed', 'unknown', 'broken'];

function withRows(values: Values, { of }: Loop, rows: Parameter | undefined): Values {
  const { name = '', part } = wholeReference(of) ?? {};
  if (rows === undefined) return {};
  const put = (data: unknown, [key, ...path]: string[]): Parameter =>
    key === undefined ? rows : { ...(data as Values), [key]: put((data as Values)[key], path) };
  return { [name]: put(values[name], part?.split('.') ?? []) };
}

export class RowLoop {
  private rows: Row[] = [];
  private readonly isCollected: boolean;

  constructor(
    private readonly conducting: Conducting,
    private readonly loop: Loop,
  ) {
    this.isCollected = isOverCollected(conducting.definition, loop);
  }

  private get parent(): Run {
    return this.conducting.parts.parent;
  }

  private get db(): Db {
    return this.conducting.parts.dispatcher.services.db;
  }

  private get approved(): number[] | undefined {
    return this.parent.checkpoint?.parts?.approved;
  }

  private async readRows(): Promise<void> {
    const { definition, parts } = this.conducting;
    this.rows = await rowsAt(parts.dispatcher.services, definition, this.parent, this.loop);
  }

  async conduct(): Promise<StepEnd> {
    await this.readRows();
    const standings = await this.standings(this.db);
    const due = standings.filter((standing) => standing.is === 'due' && !isStruck(standing, this.approved));
    this.requireFew(due.length);
    if (due.length > 0 && (await this.needsApproval())) return this.ask(due);
    if (this.parent.dry_run) return this.preview(standings, due[0]);
    const halt = await this.doRows(due.map(({ row }) => row));
    const tally = this.tallyOf(await this.standings(this.db), halt);
    const outcome = shortfallOf(tally);
    const joined = withRows(valuesOf(this.parent), this.loop, joinedRows(tally));
    const failed = tally.standings.find(({ is, run }) => is !== 'done' && run?.parent_id === this.parent.id);
    if (outcome) return { outcome: { ...outcome, data: joined }, shown: failed?.run };
    const isHeld = (index: number): boolean => tally.standings[index]?.is === 'elsewhere';
    const rows = rowReports(tally);
    const has_gaps = this.rows.some((_row, index) => isHeld(index)) || rows.some(({ complete }) => complete === false);
    // A row that another run has may yet turn out not to be written, so `only_new` must bring it again.
    const lists = (this.parent.lists ?? [])
      .filter(({ step }) => step.name === tally.name)
      .map((list) => ({ ...list, keys: list.keys.map((key, index) => (isHeld(index) ? '' : key)) }));
    return { collected: joined, lists, said: { message: tallyInWords(tally), rows, has_gaps } };
  }

  private standings(db: Db, only?: Row): Promise<Standing[]> {
    const { parent, isCollected, rows } = this;
    return standingsOf(db, { definition: this.conducting.definition, parent, isCollected }, rows, only);
  }

  private tallyOf(standings: Standing[], halt?: string): Tally {
    const { approved, isCollected } = this;
    return { name: listNameOf(this.loop), standings, approved, isCollected, isOfCall: this.parent.is_of_rows, halt };
  }

  private requireFew(count: number): void {
    const { at_most = LIMITS.rowsToWrite } = this.loop;
    if (count <= at_most) return;
    const message = `${listNameOf(this.loop)} has ${counted(count, 'row')} to do, and the loop takes at most ${at_most}, so none was begun. Narrow the list, or raise "at_most".`;
    throw new StepFailure('invalid_input', message);
  }

  /** An approval that was given before the list had been read is none of its rows. */
  private async needsApproval(): Promise<boolean> {
    const { parent } = this;
    if (parent.is_of_rows) return parent.is_unapproved;
    if (this.conducting.definition.wbt_type === 'getting_data' || parent.dry_run || this.approved) return false;
    if (parent.is_unapproved) return true;
    const whole = await wholeOf(this.db, parent);
    return this.isCollected && (await latestOnTopic(this.db, (whole.is_of_rows ? whole : parent).id)) !== undefined;
  }

  private async ask(due: readonly Standing[]): Promise<StepEnd> {
    const rows = due.map(({ row: { number, label, item } }) => ({ row: number, label, values: item }));
    return { question: await approvalQuestion(this.conducting.parts.dispatcher.services, this.parent, rows) };
  }

  private async preview(standings: Standing[], first: Standing | undefined): Promise<StepEnd> {
    const { parts } = this.conducting;
    const shown = first && (await parts.carryOut(await parts.insert(this.db, this.callOf(first.row))));
    // The try may have shown an input to be a secret.
    await this.readRows();
    const tally = this.tallyOf(standings.map((one, index) => ({ ...one, row: this.rows[index] ?? one.row })));
    const { status = 'previewed', message, preview, errors } = shown?.result ?? {};
    const words = [tallyInWords(tally), first && `Row ${first.row.number} was tried: ${message}`];
    return {
      outcome: {
        status: status === 'succeeded' ? 'previewed' : status,
        message: words.filter(Boolean).join(' '),
        rows: rowReports(tally),
        preview,
        errors,
      },
      shown,
    };
  }

  private callOf({ parameters, hash, key, part }: Row): PartCall {
    const { wbt_id, wbt, revision, site, account } = this.parent;
    return { wbt_id, wbt, revision, site, account, parameters, parameters_hash: hash, idempotency_key: key, part };
  }

  /** Another run can have taken the row since the list was looked through. */
  private begin(row: Row): Promise<Run | undefined> {
    const { parts } = this.conducting;
    return this.db.transaction(async (db) => {
      await lockRowsOf(db, this.parent.wbt_id);
      const [{ is, run } = {}] = await this.standings(db, row);
      if (is !== 'due') return undefined;
      if (run?.finished_at === null) return run;
      const call = this.callOf(row);
      return run && run.written !== 'no' ? reopenRun(db, run, parts.columnsOf(call)) : parts.insert(db, call);
    });
  }

  /** Gives why it has stopped short, if it has. */
  private async doRows(rows: readonly Row[]): Promise<string | undefined> {
    const { parts } = this.conducting;
    let failures = 0;
    for (const row of rows) {
      await parts.requireLeave();
      const begun = await this.begin(this.rows[row.number - 1] ?? row);
      if (!begun) continue;
      const { status } = await parts.carryOut(begun);
      // The row may have shown an input to be a secret.
      if (this.parent.is_of_rows) await this.readRows();
      if (status === 'denied' || status === 'cancelled') return `It stopped when row ${row.number} was ${status}.`;
      failures = OF_THE_SITE.includes(status) ? failures + 1 : 0;
      if (failures === MOST_FAILURES) return `It stopped after ${failures} rows in a row had gone wrong.`;
    }
    return undefined;
  }
}
