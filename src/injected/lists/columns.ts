import { bare, unique } from '../../base/text.js';
import { hasWords, ownText, seenTextOf } from '../text.js';
import { isVisible } from '../tree.js';
import { readCell, readUnheadedCell } from './cell.js';
import type { Heading, Line, Listing, Row } from './listing.js';

/** From the lines of a table to its columns: their names, and the parts that a cell can have. */

interface Part {
  column: number;
  name: string;
  css: string;
}

const ACTIONS = /^(actions?|aktionen|acciones|operations?|select( all)?( rows)?)$/i;
const SORTING_MARKS = /[↑↓↕⇅⇵▲△▴▵▼▽▾▿⌃⌄˄˅⋮☰≡|]/gu;
const SAMPLED_ROWS = 20;

function titleOf(cell: Element): string {
  const text = seenTextOf(cell);
  return hasWords(text) ? bare(text) : text.replace(SORTING_MARKS, '').trim();
}

export function withOwnKeys(headings: readonly Heading[]): Heading[] {
  const taken = new Set<string>();
  return headings.map((heading) => {
    let { key } = heading;
    for (let number = 2; taken.has(key); number += 1) key = `${heading.key} ${number}`;
    taken.add(key);
    return { ...heading, key, names: [key, ...heading.names.slice(1)] };
  });
}

function headingsOver(header: readonly Line[], width: number): Heading[] {
  const stacks = Array.from({ length: width }, (_, column) =>
    unique(header.flatMap((line) => line.cells[column] ?? []))
      .map(titleOf)
      .filter(Boolean),
  );
  return stacks.map((stack, column) => {
    const last = stack.at(-1);
    const isShared = stacks.filter((other) => other.at(-1) === last).length > 1;
    const key = (isShared ? stack.join(' ') : last) || `column_${column + 1}`;
    const isAside = last === undefined ? 'if_wordless' : ACTIONS.test(last);
    return { key, names: [key, stack.join(' ')], isAside, isOfMarkup: last === undefined };
  });
}

/** The boxes that a cell's text is split into, where it has none beside them. */
function piecesOf(cell: Element | undefined): Element[] {
  if (!cell || cell.childElementCount === 0 || hasWords(ownText(cell))) return [];
  const pieces = [...cell.children].filter((piece) => isVisible(piece) && hasWords(seenTextOf(piece)));
  return pieces.length === 1 ? piecesOf(pieces[0]) : pieces;
}

function partOf(piece: Element, column: number): Part {
  const [token] = piece.classList;
  const css = token ? `${piece.localName}.${CSS.escape(token)}` : `${piece.localName}:not([class])`;
  return { column, name: token?.split(/__|--/).at(-1) ?? piece.localName, css };
}

/** Pieces that the markup tells apart, such as the sender, date and subject of a mail. */
function partsIn(sample: readonly Line[], column: number): Part[] {
  const split = sample.map(({ cells }) => piecesOf(cells[column]).map((piece) => partOf(piece, column)));
  const areApart = (parts: readonly Part[]): boolean => new Set(parts.map(({ css }) => css)).size === parts.length;
  if (!split.every(areApart) || split.filter((parts) => parts.length > 1).length * 2 <= sample.length) return [];
  return [...new Map(split.flat().map((part) => [part.css, part])).values()];
}

export function listingOfLines(
  box: Element,
  header: readonly Line[],
  body: readonly Line[],
  again: () => Listing | undefined,
): Listing {
  const sample = body.slice(0, SAMPLED_ROWS);
  const width = Math.max(0, ...[...header, ...sample].map(({ cells }) => cells.length));
  const own = headingsOver(header, width);
  const parts = own.flatMap((_heading, column) => partsIn(sample, column));
  // A cell with no heading is nothing but its parts.
  const isSplit = (column: number): boolean =>
    own[column]?.isOfMarkup === true && parts.some((part) => part.column === column);
  const headings = withOwnKeys([
    ...own.map((heading, column) => (isSplit(column) ? { ...heading, isAside: true } : heading)),
    ...parts.map(({ name, column }) => {
      const key = isSplit(column) ? name : `${own[column]?.key} ${name}`;
      return { key, names: [key, name], isAside: !isSplit(column), isOfMarkup: true };
    }),
  ]);
  const rowOf = ({ element, cells }: Line): Row => ({
    element,
    cells,
    read: () => [
      ...own.map(
        ({ isOfMarkup }, column) => cells[column] && (isOfMarkup ? readUnheadedCell : readCell)(cells[column]),
      ),
      ...parts.map(({ column, css }) => {
        const piece = cells[column]?.querySelector(css);
        return piece ? readCell(piece) : undefined;
      }),
    ],
  });
  return { box, headings, rows: body.map(rowOf), table: { header: header.at(-1)?.cells ?? [], again } };
}
