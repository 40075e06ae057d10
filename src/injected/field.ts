import type { FieldType } from '../definition/field-types.js';
import type { Names } from './names.js';

/** One thing that a person fills in, however many elements it is made of. */
export interface Field {
  type: FieldType;
  /** Holds the value. For a group, the element around its members. */
  control: Element;
  /** What a person sees and clicks; differs from `control` when a widget stands in for a hidden one. */
  face: Element;
  /** The tick boxes of a group. */
  members: Field[];
  /** A dropdown whose face shows its name, and not its value. */
  isTitled?: boolean;
  /** Its markup does not say what it is, so a click has to show that. */
  isPlace?: boolean;
  pair?: Pair;
  parts?: DateParts;
  names: Names;
}

export type DatePart = 'year' | 'month' | 'day';

export type DateParts = Record<DatePart, Element>;

export interface Pair {
  offer: Element;
  chosen: Element;
}
