import type { Field } from './field.js';
import { GONE } from './gone.js';
import { formOf } from './roles.js';

/** Names an element of one document to the engine. It means nothing in the next document. */
export type Ref = string;

export interface Held {
  element: Element;
  field?: Field;
  /** Parts of it that a click must not land on. */
  avoided?: Element[];
  /** A file input can be made for one chooser, and never be put in the page. */
  isLoose?: boolean;
}

export const documentId: string = Math.random().toString(36).slice(2);

const held = new Map<Ref, Held>();

export function hold(item: Held): Ref {
  const ref = `${documentId}:${held.size}`;
  held.set(ref, item);
  return ref;
}

export function stillHeldBy(ref: Ref): Held | undefined {
  const item = held.get(ref);
  const parts = [item?.element, item?.field?.control, ...(item?.field?.members ?? []).map((member) => member.control)];
  return !item?.isLoose && parts.some((part) => part && !part.isConnected) ? undefined : item;
}

export function heldBy(ref: Ref): Held {
  const item = stillHeldBy(ref);
  if (!item) throw new Error(GONE);
  return item;
}

export function fieldAt(ref: Ref): Field {
  const { field } = heldBy(ref);
  if (!field) throw new Error(GONE);
  return field;
}

export function controlAt(ref: Ref): Element {
  const { element, field } = heldBy(ref);
  return field?.members[0]?.control ?? field?.control ?? element;
}

export function isOfThisDocument(ref: Ref): boolean {
  return ref.startsWith(`${documentId}:`);
}

/** Whether the first is the second, or is its form. */
export function holdsElement(outer: Ref, inner: Ref): boolean {
  const control = controlAt(inner);
  return [control, formOf(control)].includes(controlAt(outer));
}
