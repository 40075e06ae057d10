import { WbtError } from '../../../base/errors.js';
import { originOf } from '../../../base/origin.js';
import { Gone } from '../../../browser/cdp.js';
import { boxInPicture, spotsAt } from '../../../browser/live/pointing.js';
import { type Definition, everyStepOf } from '../../../definition/definition.js';
import type { Step } from '../../../definition/steps.js';
import { renderValue } from '../../../definition/template.js';
import type { Execution } from '../../../engine/execution.js';
import { StepFailure } from '../../../engine/failure.js';
import { survey } from '../../../engine/frames.js';
import type { Handle } from '../../../engine/page-context.js';
import type { ListedThing, Thing } from '../../../injected/pointed-element.js';
import type { Point } from '../../../injected/pointer.js';
import { namer } from '../proposal.js';
import { type Offer, offersFor } from './offers.js';
import { type Replacement, replacementOf } from './replacement.js';

export interface Indication {
  /** In fractions of the live picture. */
  at?: Point;
  /** From the list of what the page has. */
  ref?: string;
  /** The step that is to be replaced. */
  step_id?: string;
}

export interface Found {
  thing?: Thing;
  offers: Offer[];
  replacement?: Replacement;
  /** The point lies in a frame of this origin, which the draft may not use yet. */
  other_site?: string;
  is_secret?: true;
}

async function handleAt({ session, host }: Execution, at: Point): Promise<Handle | { origin: string } | undefined> {
  const [spot, outer] = await spotsAt(session.tab, at);
  if (!spot) return undefined;
  const { frame, point, inner } = spot;
  const isOwn = inner === undefined && (await host.mayAct(frame.origin));
  const ref = isOwn ? await frame.call('holdThingAt', point) : undefined;
  if (ref !== undefined) return { frame, ref };
  // A frame that was kept from loading is blank, and only its address says whose it is.
  for (const origin of [frame.origin, inner ?? outer?.inner ?? ''].map((url) => originOf(url))) {
    if (origin && !(await host.mayAct(origin))) return { origin };
  }
  return undefined;
}

async function handleOf(execution: Execution, ref: string): Promise<Handle> {
  const answers = await survey(execution, (frame) => frame.call('revealThing', ref));
  const frame = answers.find(({ answer }) => answer)?.frame;
  if (!frame) throw new Gone();
  return { frame, ref };
}

function setsOneBox({ values }: Execution, step: Step): boolean {
  return step.do === 'fill' && /^(true|false|checked|unchecked)$/.test(String(renderValue(step.value, values)));
}

/** A page that changes under the pointer is no fault of the server's. */
async function onLivePage<T>({ session }: Execution, work: Promise<T>): Promise<T> {
  try {
    return session.redactor.clean(await work);
  } catch (error) {
    if (!(error instanceof Gone || error instanceof StepFailure)) throw error;
    throw new WbtError('conflict', session.redactor.clean(error.message), 'Point at it again.');
  }
}

async function examine(
  execution: Execution,
  definition: Definition,
  { at, ref = '', step_id }: Indication,
): Promise<Found> {
  const handle = at ? await handleAt(execution, at) : await handleOf(execution, ref);
  if (!handle || 'origin' in handle) return { offers: [], other_site: handle?.origin };
  const { frame } = handle;
  const namings = await frame.call('namingsOf', handle.ref);
  const { kind, name, rowKeys, isSecret } = namings;
  const thing = { kind, name, box: await boxInPicture(execution.session.tab, frame, namings.box) };
  if (isSecret) return { thing, offers: [], is_secret: true };
  const freeName = (label: string): string => namer(definition)(label);
  const offers = await offersFor({ execution, frame, rowKeys, freeName }, namings, definition);
  const step = everyStepOf(definition).find(({ id }) => id === step_id);
  return { thing, offers, replacement: step && replacementOf(step, offers, setsOneBox(execution, step)) };
}

/** The steps that could be made of a thing on a draft's page. The page is only read. */
export function pointAtThing(execution: Execution, definition: Definition, indication: Indication): Promise<Found> {
  return onLivePage(execution, examine(execution, definition, indication));
}

export async function thingsOnPage(execution: Execution, sought: string): Promise<ListedThing[]> {
  const answers = survey(execution, (frame) => frame.call('things', sought));
  return onLivePage(
    execution,
    answers.then((all) => all.flatMap(({ answer }) => answer)),
  );
}
