import { useEffect, useRef, useState } from 'preact/hooks';
import { asCallError, ask } from '../server/client.js';
import type { CreatorCall, CreatorReply, Draft, Place, StepRecord } from './types.js';
import { useCreator, type Waiting } from './use-creator.js';

export interface Outcome {
  action: CreatorCall['action'];
  call?: CreatorCall;
  reply: CreatorReply;
}

interface State {
  draft: Draft;
  place?: Place;
  /** What is under way, in words. */
  doing?: string;
  /** The reply to the last change or test. */
  outcome?: Outcome;
  /** The reply to the `look` that brought the page to `place`. */
  arrival?: CreatorReply;
  /** By step: what its testing point last saw. */
  seen: Record<string, string>;
}

/** One draft on the screen. Its page is always brought to where the next step would go. */
export interface DraftEditor extends State {
  waiting?: Waiting;
  isBusy: boolean;
  /** Makes the calls in order, up to one that fails; true if none did. While one is under way, it does nothing. */
  apply(doing: string, ...calls: CreatorCall[]): Promise<boolean>;
  moveTo(place: Place | undefined): Promise<boolean>;
}

export function recordsOf({ pages }: Draft): StepRecord[] {
  const unnested = (records: StepRecord[]): StepRecord[] =>
    records.flatMap((one) => [one, ...unnested([...one.inner, ...one.otherwise])]);
  return unnested(pages.flatMap(({ steps }) => steps));
}

export function placing(place: Place | undefined): Pick<CreatorCall, 'step_id' | 'before'> {
  return place?.how === 'replace' ? { step_id: place.id } : { before: place?.id };
}

export function failedCheckOf(reply: CreatorReply | undefined): CreatorReply['checks'][number] | undefined {
  return reply?.checks.findLast(({ ok }) => !ok);
}

function refusalOf(error: unknown): CreatorReply {
  return { ok: false, checks: [], message: asCallError(error).message, next: '' };
}

const OPENING = 'Opening the page';

export function useDraftEditor(first: Draft): DraftEditor {
  const { draft_id, repair, is_changed } = first;
  const [state, setState] = useState<State>({
    draft: first,
    place: repair && !is_changed ? { how: 'replace', id: repair.step_id } : undefined,
    doing: OPENING,
    seen: {},
  });
  const { waiting, call } = useCreator();
  const isUnderWay = useRef(false);
  const change = (part: Partial<State>): void => setState((last) => ({ ...last, ...part }));
  const attempt = (args: CreatorCall): Promise<CreatorReply> => call({ ...args, draft_id }).catch(refusalOf);

  async function refresh(): Promise<Draft> {
    const { body: draft } = await ask('draft_record', { draft_id });
    change({ draft });
    return draft;
  }

  async function callAll(calls: readonly CreatorCall[]): Promise<number> {
    for (const [index, args] of calls.entries()) {
      const reply = await attempt(args);
      const passed = reply.ok || args.action !== 'add_steps' ? reply.checks.filter(({ ok }) => ok) : [];
      const seen = Object.fromEntries(passed.map((check) => [check.step_id, check.seen]));
      setState((last) => ({
        ...last,
        outcome: { action: args.action, call: args, reply },
        seen: { ...last.seen, ...seen },
      }));
      if (!reply.ok) return index;
    }
    return calls.length;
  }

  /** A demonstration that began before this screen was opened gives its own reply first. */
  async function arrive(place: Place | undefined): Promise<CreatorReply> {
    const look = (): Promise<CreatorReply> => attempt({ action: 'look', before: place?.id });
    const reply = await look();
    if (!reply.evidence) return reply;
    change({ outcome: { action: 'demonstrate', reply } });
    return look();
  }

  async function work(doing: string, calls: readonly CreatorCall[], wanted: Place | undefined): Promise<boolean> {
    if (isUnderWay.current) return false;
    isUnderWay.current = true;
    change({ doing, outcome: undefined });
    const done = await callAll(calls);
    try {
      const draft = await refresh();
      const isReplaced = calls.slice(0, done).some(({ step_id }) => step_id !== undefined && step_id === wanted?.id);
      const place = !isReplaced && recordsOf(draft).some(({ step }) => step.id === wanted?.id) ? wanted : undefined;
      change({ place });
      if (!draft.is_published) change({ arrival: await arrive(place) });
      // After a reload, a call from before it may have ended only now.
      if (calls.length === 0) await refresh();
    } catch (error) {
      change({ arrival: refusalOf(error) });
    }
    isUnderWay.current = false;
    change({ doing: undefined });
    return done === calls.length;
  }

  useEffect(() => {
    if (!first.is_published) work(OPENING, [], state.place);
  }, []);

  return {
    ...state,
    waiting,
    isBusy: state.doing !== undefined,
    apply: (doing, ...calls) => work(doing, calls, state.place),
    moveTo: (place) => work(OPENING, [], place),
  };
}
