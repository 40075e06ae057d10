import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { collect, definitionOf, fill, navigate, submit } from './fixtures.js';
import { page, startSite } from './site.js';

/** A site that books tables by a form, by fetch, by GraphQL or over a socket, and can go wrong in many ways. */

export const CHANNELS = ['form', 'fetch', 'graphql', 'socket'];
const CORS = { 'access-control-allow-origin': '*', 'access-control-allow-headers': '*' };
const SCRIPTED = ['fetch', 'graphql', 'socket'];
const OVER_HTTP = ['form', 'fetch', 'graphql'];

/** Whether the site stores the booking, where the fault can happen, and the kind of WBT that meets it if not the plain one. */
export const DESK_FAULTS = {
  refused: { on: CHANNELS },
  refused_as_200: { on: ['form', 'fetch'] },
  lost_500: { on: OVER_HTTP },
  stored_500: { on: OVER_HTTP, stores: true },
  stored_504: { on: OVER_HTTP, stores: true },
  stored_408: { on: OVER_HTTP, stores: true },
  lost_drop: { on: CHANNELS },
  stored_drop: { on: CHANNELS, stores: true },
  lost_unanswered: { on: ['socket'] },
  stored_with_remark: { on: ['form', 'fetch'], stores: true },
  stored_with_errors: { on: ['graphql'], stores: true },
  maintenance_page: { on: OVER_HTTP },
  signed_out: { on: OVER_HTTP },
  notice_page: { on: ['form'] },
  refusal_above_list: { on: ['form'] },
  review_page: { on: ['form'] },
  nothing_sent: { on: SCRIPTED },
  // A socket's frame cannot be held back, so there this fault does write wrongly.
  old_value: { on: ['fetch', 'graphql'] },
  saved_by_field: { on: ['fetch', 'graphql', 'socket'], stores: true },
  // Its answer is that of a stored booking in every way, so its WBT has `verify` steps.
  lost_unnoticed: { on: CHANNELS, tool: 'verifying' },
  old_record_drop: { on: CHANNELS, tool: 'verifying' },
  unpaid: { on: ['form', 'fetch'], tool: 'expecting' },
  lost_500_elsewhere: { on: ['fetch', 'graphql'], tool: 'two_origins' },
  wizard_next: { on: CHANNELS, stores: true, tool: 'reading_first' },
};

const fields = ({ guest = 'Walk-in', seats = '' } = {}, remark = '') => `
  <div class="row"><label for="guest">Guest</label><input id="guest" name="guest" value="${guest}">${remark}</div>
  <div class="row"><label for="seats">Seats</label><input id="seats" name="seats" value="${seats}"></div>`;
const formPage = (lead = '', ...rest) =>
  page(
    `<h2>Book a table</h2>${lead}<form method="post" action="/bookings">${fields(...rest)}<button>Book</button></form>`,
  );

/** "Next" stands where a pager would, and books a table. */
const WIZARD = `<section><h3>Free tables</h3><table><tr><th>Table</th><th>Room</th></tr><tr><td>4</td><td>Garden</td></tr></table>
  <button>Back</button> <button onclick="fetch('/api/bookings', { method: 'POST', body: new URLSearchParams('guest=Walk-in') })">Next</button></section>`;

const SENDERS = {
  fetch: `async (booking) => {
    const reply = await json('/api/bookings', booking);
    const answer = await reply.json().catch(() => ({}));
    return reply.ok && !answer.error ? answer : { problem: answer.error ?? 'Please try again.' };
  }`,
  graphql: `async (variables) => {
    const query = 'mutation Book($guest: String, $seats: String) { book(guest: $guest, seats: $seats) { id } }';
    const { errors } = await (await json('/graphql', { query, variables })).json();
    return { problem: errors?.[0].message };
  }`,
  socket: `(() => {
    const socket = new WebSocket('ws://' + location.host);
    const opened = new Promise((resolve) => (socket.onopen = resolve));
    return (booking) => opened.then(() => new Promise((resolve) => {
      socket.onmessage = ({ data }) => JSON.parse(data).event === 'result' && resolve({ problem: JSON.parse(data).error });
      socket.send(JSON.stringify({ event: 'booking', booking }));
    }));
  })()`,
};

function appPage(channel, { fault, isOptimistic, hasUndo, isNoisy }) {
  return page(`<h2>Book a table</h2>${fields()}<span id="remark" style="color: crimson"></span>
    ${fault === 'saved_by_field' ? '' : '<button id="book">Book</button>'}<div class="snackbar" aria-live="polite"></div>
    <script>
      const api = ${fault === 'lost_500_elsewhere' ? "origin.replace('127.0.0.1', 'localhost')" : "''"};
      const json = (url, data) => fetch(api + url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(data) });
      const say = (text) => (document.querySelector('.snackbar').textContent = text);
      const send = ${SENDERS[channel]};
      const booking = () => ({ guest: ${fault === 'old_value' ? 'guest.defaultValue' : 'guest.value'}, seats: seats.value });
      if (${isNoisy}) {
        json('/b', { at: 'load' });
        setInterval(() => fetch('/api/news'), 300);
      }
      if (${fault === 'saved_by_field'}) seats.oninput = () => send(booking());
      else book.onclick = async () => {
        if (${isNoisy}) json('/b', { at: 'click' });
        if (${isOptimistic || hasUndo || fault === 'nothing_sent'}) say('Your booking was saved.');
        if (${fault === 'nothing_sent'}) return;
        if (${hasUndo}) await new Promise((resolve) => setTimeout(resolve, 1500));
        const { problem, remark: text, state } = await send(booking());
        if (state) return say(state);
        if (text) return void ((remark.textContent = text), say(''));
        if (!${isOptimistic}) say(problem ?? 'Your booking was saved.');
      };
    </script>`);
}

export async function startDesk(channel) {
  const desk = { bookings: [], old: [], plan: {} };
  const rows = () =>
    [...desk.old, ...desk.bookings].map(({ guest, seats }) => `<tr><td>${guest}</td><td>${seats}</td></tr>`).join('');
  const list = (lead) => page(`<h2>Tonight</h2>${lead}<table><tr><th>Guest</th><th>Seats</th></tr>${rows()}</table>`);

  /** Stores the booking if the planned fault does, and gives the fault. */
  function take(booking) {
    const { fault } = desk.plan;
    if (!fault || DESK_FAULTS[fault].stores) desk.bookings.push(booking);
    return fault;
  }

  function byHttp(bookingOf, ownAnswers) {
    return (request) => {
      const { reply, redirect, drop } = request;
      const booking = bookingOf(request.fields);
      const fault = take(booking);
      const json = (status, data) => reply(status, JSON.stringify(data), { 'content-type': 'application/json' });
      const status = Number(/_(500|504|408)/.exec(fault)?.[1]);
      if (status) return reply(status, page('<h1>Oh dear</h1>'), CORS);
      if (/_drop$/.test(fault)) return void drop();
      if (fault === 'maintenance_page') return page('<h1>Huoltokatko</h1><p>Palaamme pian asiaan.</p>');
      if (fault === 'signed_out') return redirect('/login');
      const answers = ownAnswers({ ...request, json, booking });
      return (answers[fault] ?? answers.usual)();
    };
  }

  const site = await startSite({
    'GET /': () => (channel === 'form' ? formPage() : appPage(channel, desk.plan)),
    'GET /wizard': () =>
      (channel === 'form' ? formPage() : appPage(channel, desk.plan)).replace('<h2>', `${WIZARD}<h2>`),
    ...Object.fromEntries(
      ['/api/bookings', '/graphql', '/b'].map((path) => [`OPTIONS ${path}`, ({ reply }) => reply(204, '', CORS)]),
    ),
    'GET /login': page(
      '<h1>Welcome back</h1><form><input aria-label="Name"><input type="password" aria-label="Word"></form>',
    ),
    'GET /notice': page('<h2>Suljettu</h2><p>Varauksia otetaan taas huomenna.</p>'),
    'GET /bookings': () => list(desk.plan.fault === 'refusal_above_list' ? '<p>Varausta ei voitu tehdä.</p>' : ''),
    'GET /done': page('<div class="notice success">Table booked.</div>'),
    'GET /api/news': '{}',
    'POST /b': '{}',
    'POST /bookings': byHttp(Object, ({ reply, redirect, booking }) => ({
      usual: () => redirect(desk.plan.fault === 'lost_unnoticed' || desk.plan.isNoisy ? '/done' : '/bookings'),
      refused: () => reply(422, formPage('', booking, '<small class="field-error">Unknown guest</small>')),
      refused_as_200: () =>
        formPage('<section class="error-summary"><ol><li>Guest is unknown</li></ol></section>', booking),
      stored_with_remark: () => formPage('', booking, '<em style="color: crimson">Has a table tomorrow too</em>'),
      unpaid: () => page(`<h2>${booking.guest}</h2><p>Unpaid</p>`),
      notice_page: () => redirect('/notice'),
      refusal_above_list: () => redirect('/bookings'),
      review_page: () =>
        page(`<h2>Yhteenveto</h2><table><tr><th>Guest</th><td>${booking.guest}</td></tr></table>
          <form method="post" action="/final"><button>Vahvista</button></form>`),
    })),
    'POST /api/bookings': byHttp(Object, ({ json }) => ({
      usual: () => json(201, { id: desk.bookings.length }),
      unpaid: () => json(200, { state: 'Unpaid' }),
      refused: () => json(422, { error: 'Unknown guest' }),
      refused_as_200: () => json(200, { error: 'Unknown guest' }),
      stored_with_remark: () => json(201, { id: desk.bookings.length, remark: 'Has a table tomorrow too' }),
    })),
    'POST /graphql': byHttp(
      ({ variables }) => variables,
      ({ json }) => ({
        usual: () => json(200, { data: { book: { id: desk.bookings.length } } }),
        refused: () => json(200, { data: { book: null }, errors: [{ message: 'Unknown guest', path: ['book'] }] }),
        stored_with_errors: () =>
          json(200, { data: { book: null }, errors: [{ message: 'No such table', path: ['book', 'id'] }] }),
      }),
    ),
  });

  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', async (text) => {
      const fault = take(JSON.parse(text).booking);
      socket.send(JSON.stringify({ event: 'weather', sky: 'clear' }));
      if (/_drop$/.test(fault)) return socket.terminate();
      if (fault === 'lost_unanswered') return;
      await sleep(fault === 'refused' ? 200 : 0);
      socket.send(JSON.stringify({ event: 'result', error: fault === 'refused' ? 'Unknown guest' : undefined }));
    }),
  );

  const verify = [navigate(`${site.origin}/bookings`), { do: 'check', target: { find: 'Seats', row: '{{guest}}' } }];
  const filling = [fill('Guest', '{{guest}}'), fill('Seats', '{{seats}}')];
  const plain = { steps: [navigate(`${site.origin}/`), ...filling, submit('Book')] };
  const tools = {
    plain,
    verifying: { ...plain, verify },
    two_origins: { ...plain, origins: [site.origin.replace('127.0.0.1', 'localhost')] },
    expecting: { steps: plain.steps.with(-1, submit('Book', { expect: { text: 'Paid' } })) },
    reading_first: {
      steps: [
        navigate(`${site.origin}/wizard`),
        collect('free', 'Free tables', { as: 'table' }),
        ...plain.steps.slice(1),
      ],
    },
  };
  const inputs = [
    { name: 'guest', type: 'text' },
    { name: 'seats', type: 'number', default: 4 },
  ];
  return Object.assign(desk, site, {
    stored: (guest) => desk.bookings.filter((booking) => booking.guest === guest),
    definition(name, kind = 'plain') {
      const { steps, ...rest } = tools[kind];
      return definitionOf(name, steps, { inputs, ...rest });
    },
  });
}
