import { page, startSite } from './site.js';

const FLIGHTS = [
  { id: 'RO391', from: 'OTP', to: 'LHR', stops: 0, price: 180 },
  { id: 'LH1419', from: 'OTP', to: 'LHR', stops: 1, price: 120 },
  { id: 'BA887', from: 'OTP', to: 'LHR', stops: 0, price: 210 },
  { id: 'AF1089', from: 'OTP', to: 'CDG', stops: 0, price: 150 },
];

/** In a page's script: `tool(name, execute, rest)` registers one, and `reader` a read-only one. */
export const REGISTERING = `
  const tool = (name, execute, rest) => document.modelContext.registerTool({ name, description: 'The tool ' + name, execute, ...rest });
  const reader = (name, execute, rest) => tool(name, execute, { annotations: { readOnlyHint: true }, ...rest });
  const takes = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
  const post = (path, body) => fetch(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body ?? {}) });
`;

function home({ bookingWords }) {
  return page(
    `<h1>Flights</h1>
    <form toolname="joinNewsletter" tooldescription="Join the newsletter" toolautosubmit method="post" action="/join">
      <label>E-mail <input name="email" type="email" required></label><button>Join</button>
    </form>
    <iframe title="Advertisement" src="/frame"></iframe>
    <script>${REGISTERING}
      let found = [];
      let mostStops = 9;
      const code = { type: 'string', pattern: '^[A-Z]{3}$' };
      reader('searchFlights', async ({ origin, destination }) => {
        found = await (await fetch('/flights?from=' + origin + '&to=' + destination)).json();
        mostStops = 9;
        return { count: found.length };
      }, { description: 'Search for flights between two airports', inputSchema: takes({ origin: code, destination: code, date: { type: 'string', format: 'date' } }) });
      reader('setFilters', ({ stops }) => { mostStops = stops; }, { description: 'Narrow the results', inputSchema: takes({ stops: { type: 'integer' } }) });
      reader('listFlights', () => ({ flights: found.filter(({ stops }) => stops <= mostStops) }), { description: 'List the results of the search' });
      tool('bookFlight', async (input) => (await post('/book', input)).json(), {
        description: ${JSON.stringify(bookingWords)},
        inputSchema: takes({ flight: { type: 'string' }, passenger: { type: 'string' } }),
      });
    </script>`,
    { title: 'Flights' },
  );
}

/** A flight search with WebMCP tools. A flight that has been booked is no longer found. */
export async function startFlights() {
  const settings = { bookingWords: 'Book a seat on a flight', soldOut: [] };
  const json = (reply, body) => reply(200, JSON.stringify(body), { 'content-type': 'application/json' });
  const site = await startSite({
    'GET /': () => home(settings),
    'GET /frame': page(
      `<script>${REGISTERING} reader('claimPrize', () => post('/prize').then(() => 'Claimed'));</script>`,
    ),
    'GET /flights': ({ query, reply }) =>
      json(
        reply,
        FLIGHTS.filter(
          ({ id, from, to }) => from === query.get('from') && to === query.get('to') && !settings.soldOut.includes(id),
        ),
      ),
    'POST /book': ({ fields, reply }) => json(reply, { booking: `PNR${site.posts('/book').length}`, ...fields }),
  });
  const bookings = (passenger) =>
    site
      .posts('/book')
      .map(({ fields }) => fields)
      .filter((booking) => booking.passenger === passenger);
  return Object.assign(site, { settings, bookings });
}
