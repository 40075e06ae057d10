import type { Cell } from './cell.js';

/** A table, a list or a run of cards, as headings and rows. */

export type Cells = (Cell | undefined)[];

export interface Heading {
  key: string;
  names: string[];
  /** Left out unless it is asked for: a column of buttons, a part of a cell, or an unnamed column of controls. */
  isAside: boolean | 'if_wordless';
  /** Its key comes from the markup, and is not on the screen. */
  isOfMarkup?: boolean;
}

/** A row's cells by column: one that spans several stands in each. */
export interface Line {
  element: Element;
  cells: (Element | undefined)[];
}

export interface Row {
  element: Element;
  cells?: Line['cells'];
  read(): Cells;
}

export interface Listing {
  box: Element;
  headings: Heading[];
  rows: Row[];
  /** Only a table has these: the lowest heading of each column, and a way to lay it out anew. */
  table?: { header: Line['cells']; again(): Listing | undefined };
  /** Its markup counts so many rows, if those that are no records count, and so many if they do not. */
  declared?: { least: number; most: number };
  lacksColumns?: boolean;
  /** It was named by one of its items, which will not always be there. */
  isByExample?: boolean;
}
