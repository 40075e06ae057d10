import { digest, fold, likeness } from '../base/text.js';
import { addsToDeed, commits, namesSameAction } from '../decide/deeds.js';
import { contradicts, isShortFor, meansTheSame, sharedMeaning } from '../decide/meaning.js';
import type { Description } from '../definition/learnt.js';
import { familyLearnt, labelSign, type Sketch, twinSigns } from './describe-element.js';
import { isCounted, isOfRecord, kindOfMark } from './stable-attributes.js';

/** Judging an element on today's page against the description of the one that was taught. */

/** What is known of today's page besides the element. */
export interface Surroundings {
  sections: string[];
  labels: string[];
  /** The sections that the elements with a label stand in. */
  sectionsOf(label: string): (string | undefined)[];
  forms: (string | undefined)[];
  /** The page's title and heading. */
  topic: string;
}

/** After Similo (arXiv 2208.00677): what a redesign tends to keep weighs three times as much as what it does not. */
const STABLE = 1.5;
const FLEETING = 0.5;
const TYPED = ['text_box', 'date', 'rich_text'];
const CHOSEN = ['dropdown', 'radio'];

function overlap(first: string, second: string): number {
  const [ours, theirs] = [new Set(first.split(/\s+/)), new Set(second.split(/\s+/))];
  return (2 * [...ours].filter((word) => theirs.has(word)).length) / (ours.size + theirs.size);
}

function wording(first: string | undefined, second: string | undefined): number {
  if (!first || !second) return Number(!first && !second);
  return fold(first) === fold(second) ? 1 : 0.9 * Math.max(sharedMeaning(first, second), likeness(first, second) ** 2);
}

export function sharedMarks(learnt: Description, marks: readonly string[]): string[] {
  return marks.filter((mark) => learnt.marks.includes(mark));
}

/** What the site's own name for it vouches for. A tick box is no box here: like a button, it does what its label says. */
export function vouchedFor(
  learnt: Description,
  marks: readonly string[],
  isWrite: boolean,
  label: string,
): 'box' | 'click' | undefined {
  const kinds = sharedMarks(learnt, marks).flatMap((mark) => (isCounted(mark) ? [] : kindOfMark(mark)));
  if ([...TYPED, 'dropdown'].includes(learnt.kind)) return kinds.includes('name') ? 'box' : undefined;
  const onlyMoves = familyLearnt(learnt) === 'pressable' && !isWrite && !commits(label);
  return onlyMoves && kinds.some((kind) => kind !== 'id') ? 'click' : undefined;
}

/** From 0 to 1. A side that the taught element did not have is left out. */
export function resemblance(learnt: Description, now: Sketch): number {
  const [x = 0, y = 0, width = 1, height = 1] = learnt.box;
  const [nowX = 0, nowY = 0, nowWidth = 1, nowHeight = 1] = now.box;
  const areas = [width * height || 1, nowWidth * nowHeight || 1];
  const marks = learnt.marks.map((mark): [number, number] => [
    mark.startsWith('id=') || isCounted(mark) ? FLEETING * 2 : STABLE * 2,
    Number(now.marks.includes(mark)),
  ]);
  const sides: [weight: number, likeness: number][] = [
    ...marks,
    [STABLE * 2, wording(learnt.label, now.label)],
    [STABLE, (Number(learnt.kind === now.kind) + Number(learnt.tag === now.tag)) / 2],
    [STABLE, (wording(learnt.before, now.before) + wording(learnt.after, now.after)) / 2],
    [STABLE, (wording(learnt.section, now.section) + Number(learnt.form === now.form)) / 2],
    [learnt.hint ? FLEETING * 2 : 0, wording(learnt.hint, now.hint)],
    [learnt.classes ? FLEETING : 0, overlap(learnt.classes, now.classes)],
    [FLEETING, overlap(learnt.path, now.path)],
    [FLEETING, Math.max(0, 1 - Math.hypot(x - nowX, y - nowY) / 400)],
    [FLEETING, Math.min(...areas) / Math.max(...areas)],
  ];
  const total = sides.reduce((sum, [weight]) => sum + weight, 0);
  return sides.reduce((sum, [weight, share]) => sum + weight * share, 0) / total;
}

function wasOnAnother(learnt: Description, sign: string): boolean {
  return learnt.others.includes(digest(sign));
}

/** The same link leads elsewhere on another record's page, so an address or a key tells only on the taught page. */
export function isTelling(mark: string, learnt: Description, now: Pick<Sketch, 'page'>): boolean {
  return !isCounted(mark) && (!isOfRecord(mark) || learnt.page === now.page);
}

/** Both have a name, an address or a test id, and they differ. An id proves nothing: they are often renamed. */
export function hasOtherMark(learnt: Description, now: Sketch): boolean {
  const own = learnt.marks.filter((mark) => kindOfMark(mark) !== 'id' && isTelling(mark, learnt, now));
  return own.some(
    (mark) => !now.marks.includes(mark) && now.marks.some((other) => kindOfMark(other) === kindOfMark(mark)),
  );
}

export function isInSameSection(learnt: Description, now: Sketch): boolean {
  return fold(learnt.section ?? '') === fold(now.section ?? '');
}

/** A redesign moves an element into a new section together with its neighbours. A namesake stands there without them. */
function hasLeftSection(learnt: Description, now: Sketch, { sections, sectionsOf }: Surroundings): boolean {
  if (learnt.section === now.section || learnt.section === '') return false;
  const isSamePage = learnt.page === now.page;
  const isNested = learnt.section === undefined || now.outer?.includes(learnt.section);
  if (isNested) {
    const theirs = [learnt.before, learnt.after].flatMap((label) => (label ? sectionsOf(label) : []));
    const hasLostAll = theirs.length === 0 && now.section !== undefined;
    const isAlone = learnt.alone || hasLostAll || (theirs.includes(learnt.section) && !theirs.includes(now.section));
    return isAlone && (isSamePage || hasOtherMark(learnt, now));
  }
  // Another record's page can have a heading more, and other things around it.
  const kept = Number(learnt.before === now.before) + Number(learnt.after === now.after);
  return sections.includes(learnt.section ?? '') && (hasOtherMark(learnt, now) || kept < (isSamePage ? 2 : 1));
}

/** The taught element's place is still on the page, and this one stands elsewhere. */
function isElsewhere(learnt: Description, now: Sketch, surroundings: Surroundings): boolean {
  const { labels, forms } = surroundings;
  // A form is known by its address and its first field, and by its address alone once that field has left it.
  const isItsForm = (form: string | undefined): boolean =>
    form === learnt.form || (now.form === undefined && form?.split(' ')[0] === learnt.form?.split(' ')[0]);
  const hasLeftForm = learnt.form !== undefined && learnt.form !== now.form && forms.some(isItsForm);
  const left = [learnt.before, learnt.after].filter(
    (label) => label && labels.includes(label) && label !== now.before && label !== now.after,
  );
  // A field's name often changes with a redesign. A link that leads elsewhere and has also moved is another link.
  const isStranger =
    learnt.page === now.page && hasOtherMark(learnt, now) && left.length >= (familyLearnt(learnt) === 'field' ? 2 : 1);
  return hasLeftForm || isStranger || hasLeftSection(learnt, now, surroundings);
}

/** Whether there is evidence that an element which answers to the target is not the taught one. */
export function isAnother(learnt: Description, now: Sketch, surroundings: Surroundings): boolean {
  // A counted name can pass to another field, but not together with the label.
  const isLabelKept = fold(learnt.label) === fold(now.label);
  const shared = sharedMarks(learnt, now.marks).filter(
    (mark) => !isCounted(mark) || (isLabelKept && kindOfMark(mark) === 'name'),
  );
  const hasOthersLabel = now.label !== '' && wasOnAnother(learnt, labelSign(now.label));
  const isPressable = (kind: Sketch): boolean => familyLearnt(kind) === 'pressable';
  if (hasOthersLabel || isPressable(learnt) !== isPressable(now)) return true;
  if (now.kind === 'inert' && learnt.kind !== 'inert') return true;
  if (shared.length > 0) return false;
  // A copy keeps the label that is only spoken, and shows what it is for in its placeholder.
  if (learnt.hint && fold(now.hint ?? '').startsWith(`${fold(learnt.hint)} (`)) return true;
  const ownSigns = twinSigns(learnt);
  const lasting = now.marks.filter((mark) => isTelling(mark, learnt, now));
  const signs = [
    ...lasting.filter((mark) => !isOfRecord(mark)),
    ...twinSigns({ ...now, marks: lasting }).filter((sign) => !ownSigns.includes(sign)),
  ];
  return signs.some((sign) => wasOnAnother(learnt, sign)) || isElsewhere(learnt, now, surroundings);
}

/** Whether its section was the taught element's alone among those of its label. */
export function isSingledOutBySection(learnt: Description, now: Sketch): boolean {
  return isInSameSection(learnt, now) && !wasOnAnother(learnt, twinSigns(learnt)[0] ?? '');
}

function isSameKind(learnt: Description, now: Sketch): boolean {
  if (learnt.tag.endsWith('password') !== now.tag.endsWith('password')) return false;
  const kinds = [learnt.kind, now.kind];
  if (learnt.kind === now.kind || familyLearnt(learnt) === 'pressable') return true;
  return [TYPED, CHOSEN].some((group) => kinds.every((kind) => group.includes(kind)));
}

/**
 * Whether an element that does not answer to the target is the taught one all the same. Standing in its place is never
 * enough, for so does the neighbour of an element that was removed: it must carry one of its marks, or say the same.
 */
export function isRenamed(learnt: Description, now: Sketch, surroundings: Surroundings, isWrite: boolean): boolean {
  if (!isSameKind(learnt, now) || isAnother(learnt, now, surroundings)) return false;
  if (now.marks.some((mark) => !learnt.marks.includes(mark) && !isCounted(mark) && wasOnAnother(learnt, mark)))
    return false;
  const hasLabels = learnt.label !== '' && now.label !== '';
  const shared = sharedMarks(learnt, now.marks);
  if (hasLabels && contradicts(learnt.label, now.label, vouchedFor(learnt, now.marks, isWrite, now.label)))
    return false;
  const isButton = familyLearnt(learnt) === 'pressable';
  if (isWrite && isButton && !namesSameAction(learnt.label, now.label)) return false;
  const isRelated = sharedMeaning(learnt.label, now.label) > 0;
  // On another record's page, the same slot can hold another action.
  const mayBeOtherAction =
    isButton && learnt.page !== now.page && !isRelated && !namesSameAction(learnt.label, now.label);
  const isVouchedFor = (mark: string): boolean => {
    if (kindOfMark(mark) === 'id') return !isCounted(mark) && !hasOtherMark(learnt, now) && !mayBeOtherAction;
    return !isCounted(mark) || isRelated;
  };
  if (shared.some(isVouchedFor)) return true;
  if (hasOtherMark(learnt, now) || (learnt.twins !== undefined && !isSingledOutBySection(learnt, now))) return false;
  const isInPlace = learnt.form === now.form && isInSameSection(learnt, now);
  if (isInPlace && isShortFor(learnt.label, now.label) && (!isButton || namesSameAction(learnt.label, now.label)))
    return true;
  // One blank verb for another, on the button of the same form.
  const isOfSameForm = isWrite && isButton && isInPlace && learnt.form !== undefined;
  if (isOfSameForm && !isRelated && !addsToDeed(learnt.label, now.label)) return true;
  // "Go to settings" and "Show settings" lead where "Settings" did.
  const leads = isButton && !isWrite ? 'go view' : '';
  return meansTheSame(learnt.label, now.label, `${surroundings.topic} ${learnt.section ?? ''} ${leads}`);
}
