import { codeForm, passwordForm, startGatehouse } from './gatehouse.js';
import { page } from './site.js';

export const CODE = '482913';

const FORM = `<h1>Add order</h1><form method="post" action="/orders">
  <p><label>Reference <input name="reference" required></label>
  <p><label>Customer <select name="customer"><option value="">Choose<option>Elm Cycles<option>Maple Books</select></label>
  <p><label>Quantity <input name="quantity" type="number"></label>
  <p><button>Save</button></form>`;

/** An order book behind a password and, with `asksCode`, a one-time code. */
export async function startOffice({ asksCode = false } = {}) {
  const orders = [];
  const inside = (gate, body) => (request) =>
    gate.isIn(request)
      ? page(`<a href="/add">Add order</a> <a href="/out">Sign out</a>${body(request)}`)
      : request.redirect('/login');
  const list = ({ query }) => `<h1>Orders</h1>${query.has('added') ? '<p role="status">The order was added.</p>' : ''}
    <table><tr><th>Reference<th>Customer<th>Quantity
    ${[{ reference: 'ORD-0', customer: 'Oak Tools', quantity: 1 }, ...orders].map((order) => `<tr><td>${Object.values(order).join('<td>')}`).join('')}</table>`;
  const office = await startGatehouse((gate) => ({
    'POST /in': (request) => {
      if (!gate.isRight(request)) return page(`<p role="alert">Wrong password.</p>${passwordForm()}`);
      return asksCode ? page(codeForm()) : gate.admit(request);
    },
    'POST /code': (request) =>
      request.fields.code === CODE ? gate.admit(request) : page(codeForm('<p role="alert">Wrong code.</p>')),
    'GET /home': inside(gate, list),
    'GET /add': inside(gate, () => FORM),
    'POST /orders': (request) => {
      if (!gate.isIn(request)) return request.redirect('/login');
      orders.push(request.fields);
      return request.redirect('/home?added');
    },
  }));
  return { ...office, orders };
}
