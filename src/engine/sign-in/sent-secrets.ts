import type { Secret } from '../../base/secret.js';
import { blameFor, isSiteTrouble } from '../../decide/failed-sign-in.js';
import { isReading } from '../../decide/request-parts.js';
import type { Execution } from '../execution.js';
import { StepFailure } from '../failure.js';
import { type SignInHost, SignInRefused } from './host.js';
import { failedForm, isUnsent, type SentForm } from './judging.js';
import type { SignInPage } from './page.js';
import type { Look } from './reading.js';

export function saying(complaint: string): string {
  return complaint ? ` It says: ${complaint}` : '';
}

export function siteFailure(complaint: string, status: number | undefined): StepFailure {
  const how = status !== undefined && isSiteTrouble(status) ? `, with HTTP ${status}` : '';
  return new StepFailure('failed', `The site failed at the sign-in${how}.${saying(complaint)}`);
}

/** Follows the forms of one sign-in from their filling in to the site's verdict, and tells the host what each try came to. */
export class SentSecrets {
  form?: SentForm;
  /** For the owner who is asked next: what went wrong with the last form. */
  setback = '';
  private stampBefore?: string;
  private wasCodeBlamed = false;
  private readonly codes = new Set<string>();

  constructor(
    private readonly execution: Execution,
    private readonly host: SignInHost,
  ) {}

  /** Call it before the secrets are typed. What the site has yet to judge stays part of the try. */
  async begin(page: SignInPage, holds: Pick<SentForm, 'hasPassword' | 'hasCode'>): Promise<void> {
    const earlier = this.isTry ? this.form : undefined;
    if (holds.hasCode && !holds.hasPassword && !earlier?.hasPassword) await this.host.countTry();
    this.stampBefore = holds.hasPassword || holds.hasCode ? await this.host.loginStamp() : undefined;
    this.form = { since: performance.now(), page, ...earlier, ...holds };
  }

  /** A code that has been refused would only count against the account again. */
  isNewCode(code: Secret): boolean {
    return !this.codes.has(code.reveal()) && Boolean(this.codes.add(code.reveal()));
  }

  noteHandOver(): void {
    if (this.form) this.form.wasHandedOver = true;
  }

  /** The site has gone on to a further step, which it does only after a right one. */
  async notePassed(): Promise<void> {
    if (this.isTry) await this.host.settleTry('uncounted', '');
    if (!this.form?.hasPassword || this.codes.size === 0) this.setback = '';
    this.form = undefined;
  }

  async dropIfUnsent(): Promise<void> {
    if (this.form && this.isTry && isUnsent(this.execution, this.form)) await this.host.settleTry('uncounted', '');
    this.form = undefined;
  }

  /** A short page that came straight back, and left no cookie, may be a refusal in words that are not known. True once. */
  async mayHaveFailedUnseen(page: SignInPage): Promise<boolean> {
    const { stampBefore, form } = this;
    this.stampBefore = undefined;
    const load = form && this.execution.session.traffic.since(form.since).findLast(({ isTop }) => isTop);
    if (!load || !page.isQuestion || (isReading(load.method) && !page.isOnTheWayIn)) return false;
    return stampBefore === (await this.host.loginStamp());
  }

  /** The last form has not led on. Throws unless it is worth another go; false if none was sent. */
  async judgeFailure(look: Look): Promise<boolean> {
    const { form, host, isTry } = this;
    const { complaint } = look;
    if (!form) return false;
    const evidence = { ...failedForm(this.execution, form, look), wasCodeBlamed: this.wasCodeBlamed };
    const blame = blameFor(evidence);
    if (isUnsent(this.execution, form) && !complaint && blame !== 'site') return this.judgeUnsent(form, look);
    this.form = undefined;
    if (blame === 'busy' || blame === 'site') {
      const failure = siteFailure(complaint, [...evidence.answers, evidence.pageStatus].find(isSiteTrouble));
      if (isTry) await host.settleTry(blame === 'busy' ? 'uncounted' : 'unclear', failure.message);
      throw failure;
    }
    if (blame === 'secret' && form.hasPassword) throw this.refusal(complaint, evidence.pageStatus);
    if (!isTry && !form.wasHandedOver)
      throw complaint || look.stage !== 'username'
        ? this.refusal(complaint, evidence.pageStatus)
        : new StepFailure('broken', 'The site took the user name, and asked for it again.');
    const isOfCode = form.hasCode && (blame === 'extra' || !form.hasPassword);
    const seen = `The site did not take the ${isOfCode ? 'last code' : 'sign-in form'}.${saying(complaint)}`;
    // A puzzle that no person has seen would fail in the same way again and again.
    const isCleared = isOfCode || (blame === 'extra' && form.wasHandedOver);
    if (form.hasPassword) await host.settleTry(isCleared ? 'cleared' : 'unclear', seen);
    if (form.hasCode) await host.noteWrongCode(seen);
    if (!isOfCode) this.codes.clear();
    this.wasCodeBlamed ||= Boolean(isOfCode && form.hasPassword);
    this.setback = `${seen}${host.caution}`;
    return true;
  }

  private get isTry(): boolean {
    return Boolean(this.form?.hasPassword || this.form?.hasCode);
  }

  /** The owner may have loaded the page anew for another puzzle, and the form is then filled in again. */
  private async judgeUnsent({ page, wasHandedOver }: SentForm, look: Look): Promise<true> {
    if (!wasHandedOver || look.page.documentId === page.documentId)
      throw new StepFailure('broken', 'The form was filled in, but no way was found to send it.');
    await this.dropIfUnsent();
    return true;
  }

  private refusal(complaint: string, status = 200): SignInRefused {
    const said = complaint || (status >= 400 ? `HTTP ${status}` : '');
    return new SignInRefused(
      said ? `The site refused the sign-in: ${said}` : 'The site still asks for a sign-in, and does not say why.',
    );
  }
}
