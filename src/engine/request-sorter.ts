import { originOf } from '../base/origin.js';
import { siteOf } from '../base/site.js';
import { digest } from '../base/text.js';
import type { Session } from '../browser/session.js';
import type { PageRequest } from '../browser/traffic.js';
import { buildOf, operationOf } from '../decide/operation.js';
import { type Act, type Circumstances, kindOf, mayWrite } from '../decide/request-kind.js';
import { isReading, textsCarried } from '../decide/request-parts.js';
import type { SortedRequest } from '../decide/write-requests.js';
import type { Patterns } from '../definition/patterns.js';
import type { Host } from './host.js';
import type { TypedTexts } from './typed-texts.js';

export interface SiteKnowledge {
  host: Pick<Host, 'mayAct'>;
  patterns: Patterns;
  /** The run's parameters and collected values, as texts. */
  parameters: [name: string, text: string][];
}

function addressOf({ url }: PageRequest): string {
  return url.split('?')[0] ?? url;
}

/** Gathers the circumstances in which a request is sent, and remembers what a session's pages send by themselves. */
export class RequestSorter {
  /** Of what pages have sent as they loaded: the operations, and the builds of their bodies. */
  private readonly habits = new Set<string>();
  /** The very requests that were reads. */
  private readonly reads = new Set<string>();
  /** A page may queue what was stopped, and send it as it loads the next time. */
  private readonly stopped = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly typed: TypedTexts,
  ) {}

  noteGet(request: PageRequest): void {
    this.reads.add(addressOf(request));
  }

  noteStopped({ operation }: SortedRequest): void {
    this.stopped.add(operation.name);
  }

  async sort(request: PageRequest, act: Act, { host, patterns, parameters }: SiteKnowledge): Promise<SortedRequest> {
    const { session, typed, habits, reads } = this;
    const operation = operationOf(request, [...typed.values, ...parameters.map(([, text]) => text)]);
    const url = request.url.replace(/^ws/, 'http');
    const isOfSite = session.isAlive && siteOf(url) === siteOf(session.tab.url);
    const isForeign = !isOfSite && !(await host.mayAct(originOf(url) ?? ''));
    const carried = textsCarried(request, typed.values);
    const build = buildOf(request, operation);
    const isHabitual = habits.has(build) || (act === 'paging' && habits.has(operation.name));
    const kind = kindOf(request, operation, {
      // A file can go up while the next fields are being filled.
      act: request.body === undefined && typed.hasFile && act === 'choosing' ? 'uploading' : act,
      learnt:
        patterns.operations?.[digest(operation.name)] ?? (this.stopped.has(operation.name) ? 'unclear' : undefined),
      isHabitual,
      isForeign,
      carries: carried.length > 0 ? 'value' : this.searchIn(request),
    });
    const same = isReading(request.method) ? addressOf(request) : `${operation.name} ${digest(request.body ?? '')}`;
    const isRepeat = reads.has(same);
    if (act === 'none' && !mayWrite(kind)) habits.add(build).add(operation.name);
    if (act !== 'writing' && !mayWrite(kind)) reads.add(same);
    return { request, operation, kind, act, carried, isForeign, isHabitual, isRepeat };
  }

  private searchIn(request: PageRequest): Circumstances['carries'] {
    return textsCarried(request, this.typed.searches).length > 0 ? 'search' : undefined;
  }
}
