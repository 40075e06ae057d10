import { isSecretBox } from './field-state.js';
import { ownText } from './text.js';
import { descendants } from './tree.js';

/** Hides secrets for a screenshot. The page's texts go out to be judged, so that no secret has to come in. */

let listed: Element[] = [];
let covers: Animation[] = [];

export function shownTexts(): string[] {
  listed = descendants();
  return listed.map((element) => {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
    // A secret can be broken up by inline markup, so a short element is judged as a whole.
    const isOfPieces =
      element.childElementCount > 1 &&
      [...element.children].every((piece) => piece.childElementCount === 0 && (piece.textContent?.length ?? 0) < 12);
    return isOfPieces || (element.childElementCount < 4 && ownText(element))
      ? (element.textContent ?? '')
      : ownText(element);
  });
}

export function cover(indexes: number[]): void {
  const revealed = listed.filter((element) => isSecretBox(element) && !element.matches('[type=password]'));
  const elements = [...revealed, ...indexes.flatMap((index) => listed[index] ?? [])];
  // An animation outranks the page's styles and leaves its markup untouched.
  covers = elements
    .filter((element) => !element.matches('input[type=password]'))
    .map((element) => element.animate({ opacity: [0, 0] }, { duration: 60_000 }));
}

export function uncover(): void {
  for (const animation of covers) animation.cancel();
  covers = [];
  listed = [];
}

type Entries = { name: string; value: string }[];

/** It throws where the page may have no storage. */
export function storedValues(): { local: Entries; session: Entries } {
  const entriesOf = (storage: Storage): Entries => Object.entries(storage).map(([name, value]) => ({ name, value }));
  return { local: entriesOf(localStorage), session: entriesOf(sessionStorage) };
}
