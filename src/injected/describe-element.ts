import { clip, digest, fold, likeness } from '../base/text.js';
import { FIELD_TYPES } from '../definition/field-types.js';
import type { Description } from '../definition/learnt.js';
import { asCandidate, type Candidate, namesOf } from './candidates.js';
import { isSameCommand } from './click-effect.js';
import { fieldsAmong } from './fields.js';
import { labelledAmong } from './labelled-values.js';
import { bestName, tooltips } from './names.js';
import { placesAmong } from './places.js';
import { formOf, HEADINGS, PRESSABLE, roleOf } from './roles.js';
import { marksOf, pageDigest } from './stable-attributes.js';
import { partsOfRow, TABLE_ROWS } from './tables.js';
import { ownText, textOf } from './text.js';
import { closest, contains, isBefore, isLaidOut, isVisible, lineage, parentOf } from './tree.js';

export type Family = 'field' | 'place' | 'pressable' | 'value';
export type Sketch = Omit<Description, 'others' | 'twins'> & {
  /** The headings of the sections around its own. */
  outer?: string[];
};

/** An element among those that it could be mistaken for. */
export interface Peer {
  candidate: Candidate;
  label: string;
  marks: string[];
}

const MOST_OTHERS = 60;

export function familyOf({ field, label }: Candidate): Family {
  if (field) return field.isPlace ? 'place' : 'field';
  return label === undefined ? 'pressable' : 'value';
}

export function familyLearnt({ kind }: Sketch): Family {
  if (kind === 'value' || kind === 'place') return kind;
  return FIELD_TYPES.some((type) => type === kind) ? 'field' : 'pressable';
}

function isPressableText(element: Element): boolean {
  return ownText(element) !== '' && !closest(element, PRESSABLE) && getComputedStyle(element).cursor === 'pointer';
}

function familyAmong(family: Family, pool: readonly Element[]): Candidate[] {
  if (family === 'field') return fieldsAmong(pool).map((field) => asCandidate(field));
  if (family === 'place') return placesAmong(pool).map((field) => asCandidate(field));
  if (family === 'value') return labelledAmong(pool).map((value) => ({ ...value, rank: 0 }));
  const pressables = pool.filter(
    (element) => (element.matches(PRESSABLE) || isPressableText(element)) && isLaidOut(element),
  );
  const scripted = pressables.filter((element) => element.hasAttribute('onclick')).slice(0, MOST_OTHERS * 2);
  const repeats = scripted.filter((element, index) =>
    scripted.slice(0, index).some((other) => isSameCommand(other, element)),
  );
  return pressables.filter((element) => !repeats.includes(element)).map((element) => ({ element, rank: 0 }));
}

function kindOf(candidate: Candidate): string {
  const { element, field } = candidate;
  if (field?.isPlace) return 'place';
  if (field || familyOf(candidate) === 'value') return field?.type ?? 'value';
  return closest(element, PRESSABLE) || getComputedStyle(element).cursor === 'pointer' ? roleOf(element) : 'inert';
}

function isSame(first: Candidate, second: Candidate): boolean {
  const isSameElement = (first.field?.control ?? first.element) === (second.field?.control ?? second.element);
  return isSameElement && first.text === second.text;
}

function nameOfForm(form: HTMLFormElement | undefined): string | undefined {
  if (!form) return undefined;
  const action = (form.getAttribute('action') ?? '').replace(/[?#].*/, '').replace(/\d+/g, '');
  const [name] = [...form.querySelectorAll(':is(input, select, textarea)[name]:not([type=hidden], [type=submit])')]
    .map((control) => control.getAttribute('name')?.replace(/\d+/g, ''))
    .sort();
  return `${digest(`${form.getAttribute('method')} ${action}`)} ${digest(name ?? '')}`;
}

function labelBeside(element: Element): string | undefined {
  const row = closest(element, TABLE_ROWS);
  if (row) return digest(partsOfRow(row)[0] ?? '');
  const box = lineage(element)
    .slice(1, 6)
    .find((outer) => outer.querySelector('label'));
  const [label, other] = box?.querySelectorAll('label') ?? [];
  return label && !other ? digest(fold(textOf(label))) : undefined;
}

/** The box that a heading is the title of. */
function boxOf(heading: Element): Element {
  const length = heading.textContent?.trim().length ?? 0;
  const holdsMore = (box: Element): boolean =>
    (box.textContent?.trim().length ?? 0) > length || box.querySelector('input, select, textarea') !== null;
  return lineage(heading).slice(1).find(holdsMore) ?? document.body;
}

/** The elements of one family on a page, each of which can be described against the rest. */
export class Scene {
  readonly peers: Peer[];
  private readonly titles: { heading: Element; box: Element; text: string }[];

  constructor(family: Family, pool: readonly Element[], extra: readonly Candidate[]) {
    const members = familyAmong(family, pool);
    const all = [...members, ...extra.filter((candidate) => !members.some((member) => isSame(member, candidate)))];
    const peers = all.map((candidate) => ({
      candidate,
      label: clip(bestName({ ...namesOf(candidate), codes: [] }), 120),
      marks: marksOf(candidate),
    }));
    const counts = new Map<string, number>();
    for (const mark of peers.flatMap(({ marks }) => marks)) counts.set(mark, (counts.get(mark) ?? 0) + 1);
    // Links to one address are one thing, however many there are.
    const isOwn = (mark: string): boolean => counts.get(mark) === 1 || mark.startsWith('href=');
    this.peers = peers.map((peer) => ({ ...peer, marks: peer.marks.filter(isOwn) }));
    this.titles = pool
      .filter((heading) => heading.matches(HEADINGS) && !heading.matches('summary') && isVisible(heading))
      .map((heading) => ({ heading, box: boxOf(heading), text: clip(textOf(heading), 80) }));
  }

  get sections(): string[] {
    return this.titles.map(({ text }) => text);
  }

  sectionsOf(label: string): (string | undefined)[] {
    return this.peers.filter((peer) => peer.label === label).map((peer) => this.sketch(peer).section);
  }

  get forms(): (string | undefined)[] {
    return [...document.forms].map(nameOfForm);
  }

  peerOf(candidate: Candidate): Peer {
    return this.peers.find((peer) => isSame(peer.candidate, candidate)) ?? { candidate, label: '', marks: [] };
  }

  sketch(peer: Peer): Sketch {
    const { element, field } = peer.candidate;
    const own = field?.control ?? element;
    const index = this.peers.indexOf(peer);
    const { x, y, width, height } = element.getBoundingClientRect();
    const titles = this.titles.filter(
      ({ heading, box }) => contains(box, element) && !contains(element, heading) && isBefore(heading, element),
    );
    const title = titles.at(-1);
    const isOuter = ({ heading, box }: (typeof titles)[number]): boolean =>
      title !== undefined && (box !== title.box || heading.localName < title.heading.localName);
    return {
      outer: titles.filter(isOuter).map(({ text }) => text),
      kind: kindOf(peer.candidate),
      tag: 'type' in own ? `${own.localName} ${own.type}`.trim() : own.localName,
      label: peer.label,
      hint: clip(namesOf(peer.candidate).hints[0] ?? '', 120) || undefined,
      by_tooltip: tooltips.has(element) || undefined,
      marks: peer.marks,
      classes: clip(`${own.getAttribute('class') ?? ''} ${parentOf(own)?.getAttribute('class') ?? ''}`.trim(), 150),
      form: nameOfForm(formOf(field?.members[0]?.control ?? own)),
      section: title?.text || undefined,
      beside: field ? undefined : labelBeside(element),
      before: this.peers[index - 1]?.label,
      after: this.peers[index + 1]?.label,
      path: clip(
        lineage(element)
          .slice(0, 12)
          .map(({ localName }) => localName)
          .join(' '),
        200,
      ),
      box: [x + scrollX, y + scrollY, width, height].map(Math.round),
      page: pageDigest(),
    };
  }

  /** `twins` are those that answer to the same target, the element itself among them. */
  describe(peer: Peer, twins: readonly Peer[]): Description {
    const { outer: _outer, ...sketch } = this.sketch(peer);
    const place = this.peers.indexOf(peer);
    const nearness = (other: Peer, index: number): number =>
      likeness(peer.label, other.label) + 1 / (1 + Math.abs(index - place) / 4);
    const isSameLink = (other: Peer): boolean =>
      other.marks.some((mark) => mark.startsWith('href=') && peer.marks.includes(mark));
    const others = this.peers
      .map((other, index) => ({ other, order: nearness(other, index) }))
      .filter(({ other }) => other !== peer && !isSameLink(other))
      .sort((first, second) => second.order - first.order)
      .slice(0, MOST_OTHERS)
      .map(({ other }) => other);
    const namesakes = others.filter((other) => twins.includes(other) || fold(other.label) === fold(peer.label));
    const signs = [
      ...others.flatMap(({ label, marks }) => [
        ...(fold(label) === fold(peer.label) ? [] : [labelSign(label)]),
        ...marks,
      ]),
      ...namesakes.flatMap((other) => twinSigns(this.sketch(other))),
    ];
    const neighbours = [this.peers[place - 1], this.peers[place + 1]];
    return {
      ...sketch,
      alone: !neighbours.some((other) => other && this.sketch(other).section === sketch.section) || undefined,
      twins: twins.length > 1 ? twins.length : undefined,
      others: [...new Set(signs.map(digest))].slice(0, 400).join(' '),
    };
  }
}

export function labelSign(label: string): string {
  return `label=${fold(label)}`;
}

/** What tells an element from another of the same label. */
export function twinSigns({ section, beside, marks }: Sketch): string[] {
  return [`section=${fold(section ?? '')}`, ...(beside ? [`beside=${beside}`] : []), ...marks].map(
    (sign) => `twin ${sign}`,
  );
}
