import { setTimeout } from 'node:timers/promises';
import { page } from './site.js';

/** Sites with one list, made from a kind of way on, a layout, a language, a delay and a failure. No markup names a control. */

const range = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, index) => from + index);
const words = (back, on, more, ofRange, ofPages) => ({ back, on, more, range: ofRange, pages: ofPages });

export const LANGUAGES = {
  en: words('Previous', 'Next', 'Load more', 'Showing A to B of T', 'Page P of Q'),
  pl: words('Poprzednia', 'Następna', 'Wczytaj więcej', 'Pozycje od A do B z T łącznie', 'Strona P z Q'),
  ar: words('السابق', 'التالي', 'عرض المزيد', 'عرض A إلى B من أصل T', 'صفحة P من Q'),
  ja: words('前のページ', '次のページ', 'もっと見る', 'T 件中 A〜B 件を表示', 'P / Q ページ'),
  fi: words('Edellinen', 'Seuraava', 'Näytä lisää', 'Rivit A–B / T', 'Sivu P / Q'),
  tr: words('Önceki', 'Sonraki', 'Daha fazla', 'T kayıttan A - B arası', 'Sayfa P / Q'),
};

const RECORD = (number) => ({ Code: `K-${1000 + number}`, Town: `Town ${(number * 7) % 13}`, Sum: `${number * 3}.50` });
export const recordsOf = (count) => range(0, count).map(RECORD);

const cells = (tag, values) => values.map((value) => `<${tag}>${value}</${tag}>`).join('');
const HEADINGS = Object.keys(RECORD(0));

export const LAYOUTS = {
  table: {
    row: (values) => `<tr style="height: 30px">${cells('td', values)}</tr>`,
    whole: (rows) =>
      `<table style="border-collapse: collapse; width: 30em"><thead><tr>${cells('th', HEADINGS)}</thead><tbody id="a">${rows}</tbody></table>`,
    gap: (height) => `<tr style="height: ${height}px"></tr>`,
  },
  boxes: {
    row: (values) => `<div class="x">${cells('div', values)}</div>`,
    whole: (rows) => `<style>.x { display: flex; height: 30px } .x > div { width: 10em }</style>
      <div><div class="x" style="font-weight: bold">${cells('div', HEADINGS)}</div><div id="a">${rows}</div></div>`,
    gap: (height) => `<div style="height: ${height}px"></div>`,
  },
};

export const FAILURES = {
  none: undefined,
  overloaded: ({ reply }) => reply(503, ''),
  throttled: ({ reply }) => reply(429, ''),
  forbidden: ({ reply }) => reply(403, ''),
  dropped: ({ drop }) => drop(),
};

/** For the pages' scripts. `show` draws a page in the place of the rows, or under them. */
const client = (
  { path, size, count, at, adds },
  lineOf,
) => `let at = ${at}, isBusy = false; const last = ${Math.ceil(count / size)};
  const lines = ${JSON.stringify(range(1, Math.ceil(count / size) + 1).map(lineOf))};
  async function show(to) {
    if (isBusy || to > last) return; isBusy = true;
    const reply = await fetch('${path}/rows?n=' + to).catch(() => undefined);
    if (reply?.ok) { a.innerHTML = ${adds ? 'a.innerHTML +' : ''} await reply.text(); at = to; c.textContent = lines[at - 1]; }
    isBusy = false; window.drawn?.();
  }`;

const ICON = (turn) => `<svg width="16" height="16" style="rotate: ${turn}deg"><path d="M4 2l8 6-8 6z"/></svg>`;
const pair = (
  back,
  on,
) => `<div><button id="b" onclick="show(at - 1)">${back}</button> <button id="o" onclick="show(at + 1)">${on}</button></div>
  <script>(drawn = () => { b.disabled = at == 1; o.disabled = at == last })()</script>`;

/** Each gives what stands under the rows. */
export const WAYS_ON = {
  links: ({ at, last, back, on }) =>
    `<p>${at > 1 ? `<a href="?n=${at - 1}">${back}</a>` : ''} ${at < last ? `<a href="?n=${at + 1}">${on}</a>` : ''}</p>`,
  numbers: ({ at, last, digits }) =>
    `<p>${range(1, last + 1)
      .map((to) => (to === at ? `<b>${digits(to)}</b>` : `<a href="?n=${to}">${digits(to)}</a>`))
      .join(' ')}</p>`,
  buttons: ({ back, on }) => pair(back, on),
  icons: () => pair(ICON(180), ICON(0)),
  more: ({ more }) =>
    `<div><button id="o" onclick="show(at + 1)">${more}</button></div><script>(drawn = () => { o.hidden = at == last })()</script>`,
  growing:
    () => `<div id="o" style="height: 1px"></div><script>const watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && show(at + 1));
    let known = 0; (drawn = () => { if (at > known) { known = at; watcher.disconnect(); watcher.observe(o) } })()</script>`,
  windowed: ({
    layout,
    rows,
    delay,
  }) => `<script>const rows = ${JSON.stringify(rows)}, gap = ${layout.gap}, view = a.closest('section');
    const draw = () => { const from = Math.max(Math.floor(view.scrollTop / 30) - 3, 0), to = Math.min(from + 16, rows.length);
      a.innerHTML = gap(from * 30) + rows.slice(from, to).join('') + gap((rows.length - to) * 30) };
    view.onscroll = () => setTimeout(draw, ${delay / 4}); draw()</script>`,
};

let made = 0;

/** `failsAt` is a page. `opensAt` is the one that the site remembers. */
export function serveList(
  site,
  {
    way,
    layout: layoutName = 'table',
    lang = 'en',
    line = 'none',
    count = 25,
    size = 10,
    delay = 0,
    failure = 'none',
    failsAt = 2,
    opensAt = 1,
  },
) {
  made += 1;
  const path = `/list-${made}`;
  const layout = LAYOUTS[layoutName];
  const rows = recordsOf(count).map((record) => layout.row(Object.values(record)));
  const last = Math.ceil(count / size);
  const adds = way === 'more' || way === 'growing';
  const digits = (number) => number.toLocaleString(lang === 'ar' ? 'ar-EG' : 'en');
  const lineOf = (at) => {
    const figures = { A: adds ? 1 : (at - 1) * size + 1, B: Math.min(at * size, count), T: count, P: at, Q: last };
    const isShown = way !== 'windowed' && (line === 'range' || (line === 'pages' && !adds));
    return isShown ? LANGUAGES[lang][line].replace(/\b[ABTPQ]\b/g, (name) => digits(figures[name])) : '';
  };
  const answer = (draw) => async (request) => {
    const at = Number(request.query.get('n') ?? opensAt);
    await setTimeout(delay);
    return at === failsAt && FAILURES[failure]
      ? void FAILURES[failure](request)
      : draw(at, rows.slice((at - 1) * size, at * size).join(''));
  };
  site.routes[`GET ${path}/rows`] = answer((_at, shown) => shown);
  site.routes[`GET ${path}`] = answer((at, shown) =>
    page(
      `<main dir="${lang === 'ar' ? 'rtl' : 'ltr'}"><h1>K</h1><section style="${way === 'windowed' ? 'height: 300px; overflow: auto; overflow-anchor: none' : ''}">${layout.whole(shown)}</section>
      <p id="c">${lineOf(at)}</p><script>${client({ path, size, count, at, adds }, lineOf)}</script>
      ${WAYS_ON[way]({ ...LANGUAGES[lang], at, last, digits, layout, rows, delay })}</main>`,
      { lang },
    ),
  );
  return site.origin + path;
}
