/** Whether the pages of a site still show the person whom an account was taught as. */

/** What a page shows of who is signed in, by where it stands. A place that begins with `id` names the person exactly. */
export type Marks = Record<string, string[]>;

export interface Sighting {
  marks: Marks;
  page: string;
  /** A digest of the login. */
  login: string;
}

export interface Person {
  login: string;
  /** `pages` are the first two on which the place was seen so. */
  places: Record<string, { texts: string[]; pages: string[] }>;
}

export type Recognition = { person: Person } | { was: string[]; is: string[] };

const MOST_PLACES = 60;

/** A greeting before the name changes with the hour, and a count beside it with the day. */
export function nameIn(text: string): string {
  const [last = ''] = text.split(/[,:،、，：]\s*(?=\p{L})/u).slice(-1);
  return last
    .split(/\s+/)
    .filter((word) => /\p{L}{2}|\p{Lo}|^\p{Lu}/u.test(word))
    .join(' ')
    .replace(/[.!]$/, '');
}

/** The subjects of the signed tokens in these cookies or stored values. */
export function tokenMarks(entries: readonly { name: string; value: string }[], now: number): Marks {
  const subjectOf = ([, payload = '']: RegExpExecArray): string[] => {
    try {
      const { sub, email, user_id, exp } = JSON.parse(atob(payload.replaceAll('-', '+').replaceAll('_', '/')));
      return exp * 1000 < now ? [] : [email ?? user_id ?? sub].filter(Boolean).map(String);
    } catch {
      return [];
    }
  };
  const found = entries.map(({ name, value }): [string, string[]] => [
    `id ${name}`,
    [...value.matchAll(/eyJ[\w-]+\.(eyJ[\w-]+)\./g)].flatMap(subjectOf),
  ]);
  return Object.fromEntries(found.filter(([, subjects]) => subjects.length > 0));
}

function lacking(texts: readonly string[], others: readonly string[]): string[] {
  return texts.filter((text) => !others.includes(text));
}

/** Another person replaces a text. One that only comes or goes is a link that this page has and that one has not. */
export function recognise(known: Person | null, { marks, page, login }: Sighting): Recognition {
  const places = { ...known?.places };
  const shared = Object.entries(marks).flatMap(([place, texts]) => {
    const before = places[place];
    if (!before) return [];
    const [was, is] = [lacking(before.texts, texts), lacking(texts, before.texts)];
    return { place, before, was, is, isReplaced: was.length > 0 && is.length > 0, isExact: place.startsWith('id ') };
  });
  const isProven = shared.some(({ isExact, isReplaced }) => isExact && !isReplaced);
  const isSameLogin = login === known?.login;
  // With the login unchanged, a text that was seen on one other page alone may be that page's title.
  const mayVary = ({ pages }: Person['places'][string]): boolean =>
    isSameLogin && pages.length === 1 && pages[0] !== page;
  const telling = shared.filter(
    ({ isReplaced, isExact, before }) => isReplaced && (isExact || !(isProven || mayVary(before))),
  );
  const shown = telling.find(({ isExact }) => !isExact) ?? telling[0];
  if (shown) return { was: shown.was, is: shown.is };
  if (known && !isSameLogin && shared.length === 0 && Object.keys(places).length > 0) return { person: known };
  for (const [place, texts] of Object.entries(marks).slice(0, MOST_PLACES - Object.keys(places).length))
    places[place] ??= { texts, pages: [page] };
  for (const { place, before, was, isReplaced } of shared) {
    const pages = [...new Set([...before.pages, page])].slice(0, 2);
    places[place] = { texts: isReplaced ? lacking(before.texts, was) : before.texts, pages };
  }
  return { person: { login, places } };
}
