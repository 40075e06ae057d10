import { fold } from '../base/text.js';
import { addsToDeed, wordSigns } from '../decide/deeds.js';
import { contradicts, isReworded, timeless } from '../decide/meaning.js';
import type { Description } from '../definition/learnt.js';
import { asCandidate, type Candidate, isByLabel, namesOf, type Wanted, waysOf, withoutAside } from './candidates.js';
import { familyLearnt, familyOf, Scene } from './describe-element.js';
import { fieldsAmong } from './fields.js';
import { isUnchanged, recognise } from './healing.js';
import { bestName } from './names.js';
import type { Match, Query } from './query.js';
import { sharedMarks, vouchedFor } from './resemblance.js';
import { HEADINGS, isTextEntry } from './roles.js';
import { isCounted, isOfRecord, kindOfMark, marksOf, pageDigest } from './stable-attributes.js';
import { CONFIDENCE, type Detection, detectedBy } from './strategies.js';
import { isInRecord } from './tables.js';
import { textOf } from './text.js';
import { isDisabled, isVisible } from './tree.js';

/** From the candidates for a target to the ones that are reported: by what was learnt, or else by name. */

export type Chosen = Candidate & Pick<Match, 'detection' | 'healed' | 'description' | 'needsConsent'>;

export interface Candidates {
  pool: readonly Element[];
  /** All that answer to the target in some way, and the surest of them. */
  all: Candidate[];
  named: Candidate[];
  labelled(label: string): Candidate[];
}

/** Across frames: what was learnt beats any name, and any name beats a healed or guessed element. */
const RANKS = { learnt: -1, healed: 100, guessed: 200 };
const MOST_CHOSEN = 50;
const LONGEST_READ = 10_000;

function labelOf(candidate: Candidate): string {
  return bestName({ ...namesOf(candidate), codes: [] });
}

function hasLastingMark(candidate: Candidate, learnt: Description): boolean {
  return sharedMarks(learnt, marksOf(candidate)).some((mark) => !isCounted(mark));
}

function bearsOtherName(candidate: Candidate, learnt: Description): boolean {
  const kinds = learnt.marks.filter((mark) => !isCounted(mark) && !isOfRecord(mark)).map(kindOfMark);
  const hasOwn = marksOf(candidate).some((mark) => kindOfMark(mark) !== 'id' && kinds.includes(kindOfMark(mark)));
  return hasOwn && !hasLastingMark(candidate, learnt);
}

/**
 * Credits the first strategy that points at the chosen element. A name in the markup is never followed to one field
 * while another is shown under that name.
 */
function detectionOf(chosen: Candidate, all: readonly Candidate[], wanted: Wanted, hasLearnt: boolean): Detection {
  const ways = waysOf(chosen, wanted);
  if (ways.byMarkup) return detectedBy('enhanced_detection', wanted.find, hasLearnt);
  const outvoted = all.some((other) => waysOf(other, wanted).byMarkup);
  return detectedBy(ways.byLabel ? 'label_analysis' : 'content_analysis', wanted.find, hasLearnt, outvoted);
}

function byName({ all, named }: Candidates, query: Query): Chosen[] {
  const { find = '', css, nth, learnt } = query;
  const hasLearnt = learnt !== undefined;
  return (nth ? named.slice(nth - 1, nth) : named.slice(0, MOST_CHOSEN)).map((candidate) => ({
    ...candidate,
    detection:
      css === undefined
        ? detectionOf(candidate, all, { ...query, find }, hasLearnt)
        : detectedBy('enhanced_detection', css, hasLearnt),
  }));
}

/** A button that writes keeps the words of the page that it was taught on. Its topic is the title, the headings and the fields' names. */
function withWords(description: Description, pool: readonly Element[], { isWrite, learnt }: Query): Description {
  if (!isWrite || familyLearnt(description) !== 'pressable') return description;
  if (learnt?.topic !== undefined) return { ...description, topic: learnt.topic, words: learnt.words };
  const headings = pool.filter((element) => element.matches(HEADINGS) && isVisible(element)).map(textOf);
  const labels = fieldsAmong(pool).map(({ names }) => names.labels[0] ?? '');
  const topic = wordSigns([document.title, ...headings, ...labels].join(' '));
  return { ...description, topic, words: wordSigns(textOf(document.body).slice(0, LONGEST_READ)) };
}

/** Whether a button that writes may now do something else, or something besides. */
function doesMore(
  { label: was, topic, words, section = '' }: Description,
  now: string,
  { find = '', given = '' }: Query,
): boolean {
  if (was === '' || now === '' || fold(now) === fold(find) || !isReworded(was, now, given)) return false;
  const understood = `${topic ?? wordSigns(`${section} ${document.title}`)} ${wordSigns(given)}`;
  return contradicts(was.replace(/\d/g, ''), now.replace(/\d/g, '')) || addsToDeed(was, now, understood, words);
}

function byMemory({ pool, named }: Candidates, query: Query, learnt: Description): Chosen[] {
  const { find = '', nth, purpose, isWrite = purpose === 'submit', mayHeal = false, mayGuess, given } = query;
  const detection = detectedBy('cached_fields', find, true);
  const [only, twin] = named;
  if (only && !twin && isUnchanged(only, learnt)) return [{ ...only, rank: RANKS.learnt, detection }];
  if (!only && !mayHeal) return [];
  const scene = new Scene(familyLearnt(learnt), pool, named);
  const { candidate, confidence, doubtful } = recognise(scene, named, { learnt, nth, isWrite, mayHeal, mayGuess });
  if (!candidate) return doubtful.map((other) => ({ ...other, detection }));
  const peer = scene.peerOf(candidate);
  const twins = named.includes(candidate) ? named.map((other) => scene.peerOf(other)) : [];
  const description = withWords(scene.describe(peer, twins), pool, query);
  // An aside can differ from record to record.
  const [was, now] = [learnt.label, peer.label].map((label) =>
    learnt.page === pageDigest() ? label : withoutAside(label),
  );
  const hasNewWords = was !== '' && isReworded(was ?? '', now ?? '', given);
  if (confidence === undefined && !hasNewWords) return [{ ...candidate, detection, description }];
  const rounded = Math.min(CONFIDENCE.cached_fields, Number((confidence ?? 1).toFixed(2)));
  const healed = { was: learnt.label || find, now: peer.label, confidence: rounded };
  const needsConsent = isWrite && !candidate.field && doesMore(learnt, peer.label, query);
  const rank = twins.length > 0 ? candidate.rank : RANKS.healed;
  return [{ ...candidate, rank, detection, healed, description, needsConsent }];
}

/**
 * Once an element is known, its own label counts, also after a healing. A looser match no longer does by itself:
 * "Email (internal)" answers to "Email" only for as long as nobody has seen a plain "Email" there.
 */
function namedAsLearnt({ named, labelled }: Candidates, { css }: Query, learnt: Description): Candidate[] {
  const isSoLabelled = (candidate: Candidate): boolean => timeless(labelOf(candidate)) === timeless(learnt.label);
  if (named.some(isSoLabelled)) return named;
  const renamed =
    learnt.label === ''
      ? []
      : labelled(learnt.label).filter((other) => isSoLabelled(other) && !bearsOtherName(other, learnt));
  if (renamed.length > 0 || css !== undefined) return renamed.length > 0 ? renamed : named;
  const hadAside = withoutAside(learnt.label) !== learnt.label;
  return named.filter((candidate) => {
    const label = labelOf(candidate);
    // An aside can differ from record to record, as a currency does. On the taught page it may not.
    if (
      learnt.page === pageDigest() &&
      contradicts(learnt.label, label, vouchedFor(learnt, marksOf(candidate), true, label)) &&
      !isByLabel(candidate)
    )
      return false;
    const isOtherAside = hadAside && fold(withoutAside(label)) === fold(withoutAside(learnt.label));
    return isByLabel(candidate) || hasLastingMark(candidate, learnt) || (isOtherAside && learnt.page !== pageDigest());
  });
}

/** An address with a number in it is a record's, and one without is a part of the site. */
function isFixture(candidate: Candidate): boolean {
  const isNumbered = /\d/.test(candidate.element.getAttribute('href') ?? '');
  return marksOf(candidate).some((mark) => !isCounted(mark) && !(isOfRecord(mark) && isNumbered));
}

/** "The first result" is another element each time, and a bare value has no name but what it shows. */
function isWorthLearning(only: Candidate, { css, nth, find, purpose }: Query): boolean {
  if (only.field) return true;
  if (purpose === 'value') return only.label !== undefined;
  if (find !== undefined) return nth === undefined || !isInRecord(only.element) || isFixture(only);
  return css !== undefined && !isInRecord(only.element) && !/:(nth|first|last)-/.test(css);
}

export function chooseAmong(candidates: Candidates, query: Query): Chosen[] {
  const { learnt, learns, row, line, nth } = query;
  const named = learnt ? namedAsLearnt(candidates, query, learnt) : candidates.named;
  // Each row and line has elements of its own, so there the name decides for as long as it finds one.
  const isOtherList =
    nth !== undefined &&
    learnt?.page !== pageDigest() &&
    named.every(({ element, field }) => !field && isInRecord(element));
  const isRepeated = row !== undefined || line !== undefined || isOtherList;
  if (learnt && (!isRepeated || named.length === 0)) return byMemory({ ...candidates, named }, query, learnt);
  const chosen = byName({ ...candidates, named }, query);
  const [only, twin] = chosen;
  if (!only || twin || !learns || learnt || !isWorthLearning(only, query)) return chosen;
  const scene = new Scene(familyOf(only), candidates.pool, named);
  const twins = named.map((candidate) => scene.peerOf(candidate));
  const description = scene.describe(scene.peerOf(only), twins);
  const areCards =
    nth !== undefined &&
    !only.field &&
    !isFixture(only) &&
    twins.length > 1 &&
    twins
      .map((other) => scene.sketch(other))
      .every(({ path, beside }) => path === description.path && beside === description.beside);
  return areCards ? chosen : [{ ...only, description: withWords(description, candidates.pool, query) }];
}

export function onlyBox(pool: readonly Element[], { find = '', learnt }: Query): Chosen[] {
  const boxes = fieldsAmong(pool).filter(({ control }) => isTextEntry(control) && !isDisabled(control));
  const detection = detectedBy('fallback_patterns', find, learnt !== undefined);
  return boxes.map((field) => ({ ...asCandidate(field, RANKS.guessed), detection }));
}

export function onlyMarked(found: readonly Chosen[], learnt: Description): Chosen[] {
  const marked = found.filter((chosen) => hasLastingMark(chosen, learnt));
  const healed = { was: learnt.label, now: learnt.label, confidence: CONFIDENCE.enhanced_detection };
  return marked.length === 1 ? marked.map((chosen) => ({ healed, ...chosen, rank: RANKS.healed })) : [];
}
