import { fingerprint } from '../../base/json.js';
import type { Aim } from '../../injected/recorder/reports.js';
import { isOf, newErrorsOf, type UserAction } from './user-actions.js';
import { isSearching, postsOf } from './writes.js';

/** Leaves out what the person did not mean: stray clicks, wrong turns, and whatever they corrected. */

type Writes = ReadonlySet<UserAction>;

function placeOf({ address }: UserAction): string {
  return address.replace(/\?[^#]*/, '').replace(/(#[^?]*)\?.*/, '$1');
}

function keyOf(action: UserAction): string {
  const aim: Aim | undefined = 'aim' in action.event ? action.event.aim : undefined;
  const line = isOf(action, 'touch') && action.event.line && [action.event.line.find, action.event.line.index];
  return fingerprint([action.event.type, placeOf(action), line || (aim?.rows[0] ?? aim?.target ?? null)]);
}

function isResult(action: UserAction, writes: Writes): boolean {
  return (
    writes.has(action) ||
    isOf(action, 'mark') ||
    action.hasDownloaded === true ||
    (isOf(action, 'press') && action.event.leadsToFile)
  );
}

function staysPut(action: UserAction, writes: Writes): boolean {
  const isGesture = isOf(action, 'press') || isOf(action, 'enter');
  return (
    isGesture &&
    !isResult(action, writes) &&
    action.arrivals.length + postsOf(action).length === 0 &&
    !action.hasLoadedFrame
  );
}

/** Clicks that changed nothing, alone or together, and menus that were opened and never used. */
function withoutStrays(actions: readonly UserAction[], writes: Writes): UserAction[] {
  const kept: UserAction[] = [];
  for (const action of actions) {
    kept.push(action);
    const run = kept.slice(kept.findLastIndex((other) => !staysPut(other, writes) || other.tab !== action.tab) + 1);
    const loop = run.find((other) => other.before?.digest === action.after?.digest);
    if (loop) kept.splice(kept.indexOf(loop));
  }
  for (const action of kept.toReversed()) {
    const isIdle =
      staysPut(action, writes) && isOf(action, 'press') && (!action.event.isControl || action.after?.hasOnlyOpened);
    if (isIdle && !kept.some(({ shownBy }) => shownBy === action)) kept.splice(kept.indexOf(action), 1);
  }
  return kept;
}

function isLink(action: UserAction): boolean {
  return isOf(action, 'press') && action.event.effect === 'harmless';
}

/** Pages that were left by Back or by links with nothing done there, and all before an address that was typed. */
function withoutDetours(actions: readonly UserAction[], writes: Writes): UserAction[] {
  const kept: UserAction[] = [];
  for (const action of actions) {
    const settled = kept.findLastIndex((other) => isResult(other, writes)) + 1;
    const departureFrom = (address: string): number =>
      kept.findLastIndex(
        (other, index) =>
          index >= settled && other.address === address && other.tab === action.tab && other.arrivals.length > 0,
      );
    if (!isOf(action, 'arrival')) {
      const left = departureFrom(action.address);
      if (left >= 0 && left < kept.length - 1 && kept.slice(left).every(isLink)) kept.splice(left);
      kept.push(action);
    } else if (action.event.how === 'history' && departureFrom(action.event.url) >= 0) {
      kept.splice(departureFrom(action.event.url));
    } else if (action.event.how === 'reload' || action.event.url === action.address) {
      const came = kept.findLastIndex((other) => other.address !== action.address) + 1;
      kept.splice(Math.max(settled, came, 1));
    } else {
      kept.splice(settled, kept.length, action);
    }
  }
  return kept;
}

/** Whether a write was only a first try at the next one: the form was refused, or was sent again with corrections. */
function isRetried(
  write: UserAction,
  earlier: readonly UserAction[],
  later: readonly UserAction[],
  writes: Writes,
): boolean {
  const next = later.find((action) => writes.has(action));
  if (!next || isOf(write, 'touch') || isOf(next, 'touch') || next.before?.heading !== write.before?.heading)
    return false;
  const between = later.slice(0, later.indexOf(next));
  const isRefused = newErrorsOf(write).length > 0;
  const filled = new Set(earlier.map(keyOf));
  const isCorrected = between.every((action) => !isOf(action, 'touch') || filled.has(keyOf(action)));
  const isSameButton = keyOf(next) === keyOf(write);
  // The browser's own check of a form sends nothing and leaves no message in the page.
  const wasStopped =
    postsOf(write).length === 0 && (isSameButton || ('effect' in write.event && write.event.effect === 'post'));
  return placeOf(next) === placeOf(write) && (isRefused || wasStopped || (isCorrected && isSameButton));
}

/** A field keeps its last value. A search that was made anew goes with all that it led to. */
function withoutCorrections(actions: readonly UserAction[], writes: Writes): UserAction[] {
  const tried = actions.filter(
    (action, index) =>
      !writes.has(action) || !isRetried(action, actions.slice(0, index), actions.slice(index + 1), writes),
  );
  const kept: UserAction[] = [];
  for (const action of tried) {
    const at = isOf(action, 'touch') ? kept.findLastIndex((other) => keyOf(other) === keyOf(action)) : -1;
    const since = at < 0 ? [] : kept.slice(at + 1);
    const earlier = kept[at];
    if (!isOf(action, 'touch') || !isOf(earlier, 'touch') || since.some((other) => isResult(other, writes))) {
      kept.push(action);
      continue;
    }
    kept.splice(at, since.some(isSearching) || action.event.isSearch ? kept.length : 1);
    action.shownBy ??= earlier.shownBy;
    Object.assign(action.event, { field: earlier.event.field, line: earlier.event.line });
    if (fingerprint(action.readings[0]?.field.value ?? null) !== fingerprint(action.event.field.value))
      kept.push(action);
  }
  return kept;
}

export function tidied(actions: readonly UserAction[], writes: Writes): UserAction[] {
  const kept = withoutCorrections(withoutDetours(withoutStrays(actions, writes), writes), writes);
  const end = kept.findLastIndex((action) => isResult(action, writes));
  return end < 0 ? kept : kept.slice(0, end + 1);
}
