import { fingerprint } from '../../base/json.js';
import type { Aim } from '../../injected/recorder/reports.js';
import { type Deed, isOf, newErrorsOf } from './deeds.js';
import { isSearching, postsOf } from './writes.js';

/** Leaves out what the person did not mean: stray clicks, wrong turns, and whatever they corrected. */

type Writes = ReadonlySet<Deed>;

function placeOf({ address }: Deed): string {
  return address.replace(/\?[^#]*/, '').replace(/(#[^?]*)\?.*/, '$1');
}

function keyOf(deed: Deed): string {
  const aim: Aim | undefined = 'aim' in deed.act ? deed.act.aim : undefined;
  const line = isOf(deed, 'touch') && deed.act.line && [deed.act.line.find, deed.act.line.index];
  return fingerprint([deed.act.type, placeOf(deed), line || (aim?.rows[0] ?? aim?.target ?? null)]);
}

function isResult(deed: Deed, writes: Writes): boolean {
  return (
    writes.has(deed) ||
    isOf(deed, 'mark') ||
    deed.hasDownloaded === true ||
    (isOf(deed, 'press') && deed.act.leadsToFile)
  );
}

function staysPut(deed: Deed, writes: Writes): boolean {
  const isGesture = isOf(deed, 'press') || isOf(deed, 'enter');
  return (
    isGesture && !isResult(deed, writes) && deed.arrivals.length + postsOf(deed).length === 0 && !deed.hasLoadedFrame
  );
}

/** Clicks that changed nothing, alone or together, and menus that were opened and never used. */
function withoutStrays(deeds: readonly Deed[], writes: Writes): Deed[] {
  const kept: Deed[] = [];
  for (const deed of deeds) {
    kept.push(deed);
    const run = kept.slice(kept.findLastIndex((other) => !staysPut(other, writes) || other.tab !== deed.tab) + 1);
    const loop = run.find((other) => other.before?.digest === deed.after?.digest);
    if (loop) kept.splice(kept.indexOf(loop));
  }
  for (const deed of kept.toReversed()) {
    const isIdle = staysPut(deed, writes) && isOf(deed, 'press') && (!deed.act.isControl || deed.after?.hasOnlyOpened);
    if (isIdle && !kept.some(({ shownBy }) => shownBy === deed)) kept.splice(kept.indexOf(deed), 1);
  }
  return kept;
}

function isLink(deed: Deed): boolean {
  return isOf(deed, 'press') && deed.act.effect === 'harmless';
}

/** Pages that were left by Back or by links with nothing done there, and all before an address that was typed. */
function withoutDetours(deeds: readonly Deed[], writes: Writes): Deed[] {
  const kept: Deed[] = [];
  for (const deed of deeds) {
    const settled = kept.findLastIndex((other) => isResult(other, writes)) + 1;
    const departureFrom = (address: string): number =>
      kept.findLastIndex(
        (other, index) =>
          index >= settled && other.address === address && other.tab === deed.tab && other.arrivals.length > 0,
      );
    if (!isOf(deed, 'arrival')) {
      const left = departureFrom(deed.address);
      if (left >= 0 && left < kept.length - 1 && kept.slice(left).every(isLink)) kept.splice(left);
      kept.push(deed);
    } else if (deed.act.how === 'history' && departureFrom(deed.act.url) >= 0) {
      kept.splice(departureFrom(deed.act.url));
    } else if (deed.act.how === 'reload' || deed.act.url === deed.address) {
      const came = kept.findLastIndex((other) => other.address !== deed.address) + 1;
      kept.splice(Math.max(settled, came, 1));
    } else {
      kept.splice(settled, kept.length, deed);
    }
  }
  return kept;
}

/** Whether a write was only a first try at the next one: the form was refused, or was sent again with corrections. */
function isRetried(write: Deed, earlier: readonly Deed[], later: readonly Deed[], writes: Writes): boolean {
  const next = later.find((deed) => writes.has(deed));
  if (!next || isOf(write, 'touch') || isOf(next, 'touch') || next.before?.heading !== write.before?.heading)
    return false;
  const between = later.slice(0, later.indexOf(next));
  const isRefused = newErrorsOf(write).length > 0;
  const filled = new Set(earlier.map(keyOf));
  const isCorrected = between.every((deed) => !isOf(deed, 'touch') || filled.has(keyOf(deed)));
  const isSameButton = keyOf(next) === keyOf(write);
  // The browser's own check of a form sends nothing and leaves no message in the page.
  const wasStopped =
    postsOf(write).length === 0 && (isSameButton || ('effect' in write.act && write.act.effect === 'post'));
  return placeOf(next) === placeOf(write) && (isRefused || wasStopped || (isCorrected && isSameButton));
}

/** A field keeps its last value. A search that was made anew goes with all that it led to. */
function withoutCorrections(deeds: readonly Deed[], writes: Writes): Deed[] {
  const tried = deeds.filter(
    (deed, index) => !writes.has(deed) || !isRetried(deed, deeds.slice(0, index), deeds.slice(index + 1), writes),
  );
  const kept: Deed[] = [];
  for (const deed of tried) {
    const at = isOf(deed, 'touch') ? kept.findLastIndex((other) => keyOf(other) === keyOf(deed)) : -1;
    const since = at < 0 ? [] : kept.slice(at + 1);
    const earlier = kept[at];
    if (!isOf(deed, 'touch') || !isOf(earlier, 'touch') || since.some((other) => isResult(other, writes))) {
      kept.push(deed);
      continue;
    }
    kept.splice(at, since.some(isSearching) || deed.act.isSearch ? kept.length : 1);
    deed.shownBy ??= earlier.shownBy;
    Object.assign(deed.act, { field: earlier.act.field, line: earlier.act.line });
    if (fingerprint(deed.readings[0]?.field.value ?? null) !== fingerprint(deed.act.field.value)) kept.push(deed);
  }
  return kept;
}

export function tidied(deeds: readonly Deed[], writes: Writes): Deed[] {
  const kept = withoutCorrections(withoutDetours(withoutStrays(deeds, writes), writes), writes);
  const end = kept.findLastIndex((deed) => isResult(deed, writes));
  return end < 0 ? kept : kept.slice(0, end + 1);
}
