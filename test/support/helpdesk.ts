import { page, startSite } from './site.js';

const PAGE_SIZE = 3;
const saved = (words) => page(`<p role="status">${words}</p>`);
const refused = (form, words) => page(`<p role="alert">${words}</p>${form}`);
const formOf = (action, fields) => `<form method="post" action="${action}">${fields}<button>Save</button></form>`;
const box = (label) => `<label>${label} <input name="${label.toLowerCase()}"></label>`;
const NEW_TICKET = formOf('/new', `${box('Subject')}<label>File <input type="file" name="file"></label>`).replace(
  'method',
  'enctype="multipart/form-data" method',
);
const orderForm = (customer) => formOf(`/order?customer=${customer}`, box('Quantity'));

/**
 * Tickets on a paged list, from which a closed one leaves, and customers with orders. `trouble` maps a subject or a
 * name to what happens to its write: `refuse`, `lose` (stored, and not answered), or a function that is awaited first.
 */
export async function startHelpdesk() {
  const desk = { tickets: [], closings: [], customers: [], orders: [], trouble: {} };
  const add = (subject, rest) => desk.tickets.push({ id: desk.tickets.length + 101, subject, isOpen: true, ...rest });
  const ticketOf = ({ query }) => desk.tickets.find(({ id }) => String(id) === query.get('id'));
  const closing = ({ id }) => `<form method="post" action="/close?id=${id}"><button>Close</button></form>`;

  async function writing(request, name, form, store) {
    const trouble = desk.trouble[name];
    if (trouble === 'refuse') return request.reply(422, refused(form, `${name} is not allowed.`));
    const answer = store();
    if (typeof trouble === 'function') await trouble();
    return trouble === 'lose' ? void request.drop() : answer();
  }

  const site = await startSite({
    'GET /tickets': ({ query }) => {
      const open = desk.tickets.filter(({ isOpen }) => isOpen);
      const start = Number(query.get('from'));
      const rows = open.slice(start, start + PAGE_SIZE).map(
        (ticket, index) => `<tr><td>${start + index + 1}<td><a href="/ticket?id=${ticket.id}">${ticket.subject}</a>
          <td>${closing(ticket)}`,
      );
      const next = start + PAGE_SIZE < open.length ? `<a rel="next" href="?from=${start + PAGE_SIZE}">Next</a>` : '';
      return page(`<h1>Open tickets</h1><table><thead><tr><th>No<th>Subject<th>Action</thead><tbody>${rows.join('')}</table>
        <nav aria-label="Pagination">${next}</nav><p>${open.length} results</p>`);
    },
    'GET /ticket': (request) => page(`<h1>${ticketOf(request).subject}</h1>${closing(ticketOf(request))}`),
    'POST /close': (request) => {
      const ticket = ticketOf(request);
      return writing(request, ticket.subject, closing(ticket), () => {
        ticket.isOpen = false;
        desk.closings.push(ticket.subject);
        return () => saved('The ticket was closed successfully.');
      });
    },
    'GET /new': page(NEW_TICKET),
    'POST /new': (request) =>
      writing(request, request.fields.subject, NEW_TICKET, () => {
        const id = add(request.fields.subject, { file: request.fields.file }) + 100;
        return () => page(`<p role="status">Saved successfully.</p><p>Number: <b id="number">${id}</b></p>`);
      }),
    'GET /customer': page(formOf('/customer', box('Name'))),
    'POST /customer': (request) =>
      writing(request, request.fields.name, formOf('/customer', box('Name')), () => {
        const customer = desk.customers.push(request.fields.name);
        return () => request.redirect(`/order?customer=${customer}`);
      }),
    'GET /order': ({ query }) =>
      page(`<p role="status">The customer was saved.</p>${orderForm(query.get('customer'))}`),
    'POST /order': (request) =>
      writing(request, request.fields.quantity, orderForm(request.query.get('customer')), () => {
        desk.orders.push([desk.customers[request.query.get('customer') - 1], request.fields.quantity]);
        return () => saved('The order was saved.');
      }),
  });
  return Object.assign(site, {
    desk,
    subjects: () => desk.tickets.map(({ subject }) => subject),
    reset(...subjects) {
      Object.assign(desk, { tickets: [], closings: [], customers: [], orders: [], trouble: {} });
      for (const subject of subjects) add(subject);
    },
    add,
  });
}
