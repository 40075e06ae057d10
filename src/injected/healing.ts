import { digest, fold } from '../base/text.js';
import { contradicts, isSibling, meansTheSame } from '../decide/meaning.js';
import type { Description } from '../definition/learnt.js';
import { type Candidate, namesOf } from './candidates.js';
import { labelSign, type Peer, type Scene, type Sketch } from './describe-element.js';
import { bestName } from './names.js';
import {
  hasOtherMark,
  isAnother,
  isInSameSection,
  isRenamed,
  isSingledOutBySection,
  isTelling,
  resemblance,
  type Surroundings,
  sharedMarks,
} from './resemblance.js';
import { mainHeading } from './snapshot.js';
import { isCounted, isOfRecord, marksOf } from './stable-attributes.js';
import { isInRecord } from './tables.js';
import { isVisible } from './tree.js';

export interface Memory {
  learnt: Description;
  nth?: number;
  isWrite: boolean;
  /** The page has had its time, so an element that does not answer to the target may be taken. */
  mayHeal: boolean;
  /** The likeliest will do, since a trial is going to show whether it is right. */
  mayGuess?: boolean;
}

export interface Recognition {
  /** Absent when none can be told to be the taught element. */
  candidate?: Candidate;
  /** Set when the target alone would not have led to it. */
  confidence?: number;
  /** Those that answer to the target and may be it, for an error that lists them. */
  doubtful: Candidate[];
}

interface Judged {
  peer: Peer;
  now: Sketch;
  score: number;
}

const BARS = { click: { least: 0.4, lead: 0.08 }, strict: { least: 0.45, lead: 0.12 } };

const WORTH_TRYING = 0.25;

/** The usual case, which needs no look at the rest of the page. */
export function isUnchanged(candidate: Candidate, learnt: Description): boolean {
  const lasting = learnt.marks.filter((mark) => !isCounted(mark));
  const marks = marksOf(candidate);
  const isSameLabel = fold(bestName(namesOf(candidate))) === fold(learnt.label);
  return isSameLabel && !learnt.twins && lasting.length > 0 && lasting.every((mark) => marks.includes(mark));
}

function leadsToSame(first: Judged, second: Judged): boolean {
  return first.now.marks.some((mark) => mark.startsWith('href=') && second.now.marks.includes(mark));
}

/** Of several with one label, position says nothing: the first of three "Delete" buttons is not the only one of before. */
function isSingledOut(judged: Judged, named: readonly Judged[], learnt: Description): boolean {
  const { now } = judged;
  const rivals = named.filter((other) => other !== judged);
  const shared = sharedMarks(learnt, now.marks).filter((mark) => isTelling(mark, learnt, now));
  const isListed = ({ peer }: Judged): boolean => isInRecord(peer.candidate.element);
  const isAmongRecords = isListed(judged) && rivals.some((rival) => isListed(rival) && rival.now.path === now.path);
  if (shared.some((mark) => mark.startsWith('name=') || !isAmongRecords)) return true;
  if (isAmongRecords || (learnt.page !== now.page && !learnt.twins)) return false;
  const isAlone = (isAtHome: (sketch: Sketch) => boolean): boolean =>
    isAtHome(now) && !rivals.some((rival) => isAtHome(rival.now));
  return (
    isAlone((sketch) => isSingledOutBySection(learnt, sketch)) ||
    (!learnt.twins && isAlone((sketch) => sketch.form === learnt.form && isInSameSection(learnt, sketch)))
  );
}

function answerAmong(named: readonly Judged[], all: readonly Peer[], memory: Memory, around: Surroundings): Judged[] {
  const { learnt, nth } = memory;
  // This week's address is that of "Previous week" a week later.
  const hasPassedOn = (mark: string, label: string): boolean =>
    isOfRecord(mark) && learnt.others.includes(digest(labelSign(label)));
  const holders = all.filter(({ marks, label }) =>
    sharedMarks(learnt, marks).some(
      (mark) => isTelling(mark, learnt, named[0]?.now ?? learnt) && !hasPassedOn(mark, label),
    ),
  );
  // When the label has gone one way and the marks another, the label alone is not trusted.
  const possible = named.filter(
    ({ peer, now }) => !isAnother(learnt, now, around) && (holders.length === 0 || holders.includes(peer)),
  );
  const singled = possible.filter((judged) => isSingledOut(judged, named, learnt));
  const [first, ...rest] = singled;
  if (first && rest.every((other) => leadsToSame(first, other)))
    return [singled.find((other) => other === named[(nth ?? 1) - 1]) ?? first];
  // In a list that has a new row in that place, the place is what was meant.
  const placed = possible.find((judged) => judged === named[(nth ?? 0) - 1]);
  const isNewRow =
    placed?.now.beside !== undefined &&
    placed.now.beside !== learnt.beside &&
    isInRecord(placed.peer.candidate.element);
  if (placed && isNewRow && !placed.peer.candidate.field) return [placed];
  if (named.length !== (learnt.twins ?? 1)) return possible.length > 1 ? possible : [];
  return possible.filter((judged) => judged === named[(nth ?? 1) - 1]);
}

function renamedAmong(
  judged: readonly Judged[],
  { learnt, isWrite }: Memory,
  around: Surroundings,
): Judged | undefined {
  const isStrict = isWrite || judged[0]?.peer.candidate.field !== undefined;
  const { least, lead } = isStrict ? BARS.strict : BARS.click;
  const ranked = [...judged].sort((first, second) => second.score - first.score);
  const [best, ...alsoRenamed] = ranked.filter(({ now }) => isRenamed(learnt, now, around, isWrite));
  if (!best || best.score < least) return undefined;
  const isMarked = sharedMarks(learnt, best.now.marks).length > 0;
  if (!isMarked && !alsoRenamed.every((other) => leadsToSame(best, other))) return undefined;
  const isRival = (other: Judged): boolean =>
    other !== best &&
    !leadsToSame(best, other) &&
    !isAnother(learnt, other.now, around) &&
    !hasOtherMark(learnt, other.now);
  const second = ranked.find(isRival);
  return best.score - (second?.score ?? 0) >= lead ? best : undefined;
}

function likeliestAmong(judged: readonly Judged[], learnt: Description, { topic }: Surroundings): Judged | undefined {
  const likelihood = ({ now, score }: Judged): number =>
    score + Number(meansTheSame(learnt.label, now.label, topic)) / 4;
  const harmless = judged.filter(
    ({ peer, now }) =>
      !contradicts(learnt.label, now.label) &&
      !isSibling(learnt.label, now.label) &&
      !isInRecord(peer.candidate.element) &&
      isVisible(peer.candidate.element),
  );
  const [best] = harmless.sort((first, second) => likelihood(second) - likelihood(first));
  return best && likelihood(best) >= WORTH_TRYING ? best : undefined;
}

/** Picks the taught element: among those that answer to the target, or failing that, among all of its family. */
export function recognise(scene: Scene, candidates: readonly Candidate[], memory: Memory): Recognition {
  const { learnt, nth, mayHeal } = memory;
  const judge = (peer: Peer): Judged => {
    const now = scene.sketch(peer);
    return { peer, now, score: resemblance(learnt, now) };
  };
  const around: Surroundings = {
    sections: scene.sections,
    labels: scene.peers.map(({ label }) => label),
    sectionsOf: (label) => scene.sectionsOf(label),
    forms: scene.forms,
    topic: `${document.title} ${mainHeading()}`,
  };
  const named = candidates.map((candidate) => judge(scene.peerOf(candidate)));
  const [answer, ...rest] = answerAmong(named, scene.peers, memory, around);
  if (answer && rest.length > 0) return { doubtful: [answer, ...rest].map(({ peer }) => peer.candidate) };
  if (answer) {
    const isAsTargeted = named.length === 1 ? (nth ?? 1) === 1 : named[(nth ?? 0) - 1] === answer;
    const isAsLearnt = named.length === learnt.twins && nth === undefined;
    const confidence = isAsTargeted || isAsLearnt ? undefined : answer.score;
    return { candidate: candidates[named.indexOf(answer)], confidence, doubtful: [] };
  }
  if (!mayHeal) return { doubtful: [] };
  const unnamed = scene.peers.filter(
    (peer) => !named.some((judged) => judged.peer === peer) && !learnt.others.includes(digest(labelSign(peer.label))),
  );
  const judged = unnamed.map(judge);
  const renamed = memory.mayGuess ? likeliestAmong(judged, learnt, around) : renamedAmong(judged, memory, around);
  return { candidate: renamed?.peer.candidate, confidence: renamed?.score, doubtful: [] };
}
