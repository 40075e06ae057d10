import type { Cell } from './cell.js';

/** A table, a list or a run of cards, as headings and rows. */

export interface Heading {
  key: string;
  names: string[];
  /** Left out unless it is asked for: a column of buttons, or an unnamed one of tick boxes. */
  isAside: boolean | 'if_wordless';
}

export interface Row {
  element: Element;
  read(): (Cell | undefined)[];
}

export interface Listing {
  box: Element;
  headings: Heading[];
  rows: Row[];
  isTable?: boolean;
  /** It was named by one of its items, which will not always be there. */
  isByExample?: boolean;
}
