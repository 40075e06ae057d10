/** Whether a link is to the next page of a list, by its address alone. Addresses are in English more often than pages are. */

const PAGING = /^(p|pg|.*pag(e|ed|ina).*|.*(offset|start|skip|from|first))$/i;
const NO_PAGING =
  /month|year|week|day|date|id$|tab|sort|order|^o$|limit|size|per|count|rows|step|stat|type|cat|view|lang/i;
const IN_PATH = /\/(?:page|p)[/-]?(\d+)\/?$/;

interface Parts {
  base: string;
  values: Map<string, string>;
}

function partsOf(address: string): Parts {
  const { origin, pathname, search, hash } = new URL(address);
  const [route = '', ofRoute = ''] = /^#[/!]|=/.test(hash) ? hash.split(/\?|^#(?=\w+=)/) : [];
  const path = `${pathname}${route}`;
  const values = new Map([...new URLSearchParams(search), ...new URLSearchParams(ofRoute)]);
  const page = IN_PATH.exec(path)?.[1];
  if (page) values.set('page', page);
  return { base: origin + path.replace(IN_PATH, '').replace(/\/$/, ''), values };
}

/** Another page, filter or order of the list that is at `here`. */
export function isOtherViewOf(here: string, there: string): boolean {
  return here !== there && partsOf(here).base === partsOf(there).base;
}

/** `next` counts on by one page, or by the rows that are shown. `elsewhere` is the same list with other values, such as a cursor. */
export function wayOf(here: string, there: string, shown: number): 'next' | 'elsewhere' | undefined {
  const [from, to] = [partsOf(here), partsOf(there)];
  const changed = [...to.values].filter(([name, value]) => from.values.get(name) !== value);
  if (from.base !== to.base || changed.length === 0) return undefined;
  const countsOn = ([name, value]: [string, string]): boolean => {
    const before = from.values.get(name);
    if (!/^\d+$/.test(value) || NO_PAGING.test(name)) return false;
    // A record's own number goes up by one too.
    if (!PAGING.test(name) && Number(before ?? 0) > 1) return false;
    const nexts = before === undefined ? [2, shown, shown + 1] : [Number(before) + 1, Number(before) + shown];
    return nexts.includes(Number(value)) || (before === undefined && value === '1' && PAGING.test(name));
  };
  const others = changed.filter((change) => !countsOn(change));
  const isSameList = others.every(([name]) => !from.values.has(name) && !/sort|order|^o$/i.test(name));
  return changed.length - others.length === 1 && isSameList ? 'next' : 'elsewhere';
}

/** Whether an address for data names a second page, or the row after those that are shown. */
export function asksForMore(address: string, shown: number): boolean {
  return [...partsOf(address).values].some(
    ([name, value]) =>
      !NO_PAGING.test(name) && (/cursor|after/i.test(name) || [2, shown, shown + 1].includes(Number(value))),
  );
}
