import { launcher } from '../../test/apps/real-app.js';
import { page, startSite } from '../../test/support/site.js';

/**
 * A chore is a form's address, its fields, and the words that confirm it. `valuesOf` gives a round's values by name,
 * and `saved` what the site itself has, in the same form.
 */

const field = (name, label, kind = 'text') => ({ name, label, kind });

const CONTROLS = {
  select: (name) => `<select name="${name}"><option value="">Choose<option>France<option>Norway<option>Peru</select>`,
  textarea: (name) => `<textarea name="${name}"></textarea>`,
};

function rowOf({ name, label, kind }) {
  const control = CONTROLS[kind]?.(name) ?? `<input name="${name}" type="${kind}">`;
  return `<p><label for="${name}">${label}</label> ${control.replace(' name=', ` id="${name}" name=`)}`;
}

export async function startLocalForm() {
  const fields = [
    field('reference', 'Reference'),
    field('first', 'First name'),
    field('last', 'Last name'),
    field('email', 'E-mail', 'email'),
    field('phone', 'Phone', 'tel'),
    field('city', 'City'),
    field('quantity', 'Quantity', 'number'),
    field('country', 'Country', 'select'),
    field('notes', 'Notes', 'textarea'),
    field('urgent', 'Urgent', 'checkbox'),
  ];
  const site = await startSite({
    'GET /new': page(
      `<h1>New order</h1><form method="post">${fields.map(rowOf).join('')}<p><button>Save</button></form>`,
    ),
    'POST /new': ({ redirect }) => redirect('/done'),
    'GET /done': page('<p role="status">The order was added successfully.</p>'),
  });
  return {
    name: 'local_form',
    url: `${site.origin}/new`,
    fields,
    valuesOf: (reference, round) => ({
      reference,
      first: 'Ada',
      last: `Lovelace ${round}`,
      email: `ada${round}@example.test`,
      phone: '020 7946 0018',
      city: 'Tromsø',
      quantity: round + 1,
      country: ['Norway', 'Peru'][round % 2],
      notes: 'Leave it at the door.',
      urgent: true,
    }),
    saved: () =>
      site
        .posts('/new')
        .map(({ fields: sent }) => ({ ...sent, quantity: Number(sent.quantity), urgent: sent.urgent === 'on' })),
    close: () => site.close(),
  };
}

export function startDjangoOrder() {
  const django = launcher('django');
  const site = django('up', '3.2');
  return {
    name: 'django_order',
    url: new URL('office/order/add/', site.url).href,
    listUrl: new URL('office/order/', site.url).href,
    signIn: site,
    fields: [
      field('reference', 'Reference'),
      field('customer', 'Customer', 'search'),
      field('due', 'Due date'),
      field('quantity', 'Quantity', 'number'),
      field('urgent', 'Urgent', 'checkbox'),
    ],
    valuesOf: (reference, round) => ({
      reference,
      customer: ['Maple Books', 'Elm Cycles'][round % 2],
      due: '2031-03-15',
      quantity: round + 1,
      urgent: true,
    }),
    saved: () =>
      django('state').new_orders.map(({ reference, customer, due, quantity, urgent }) => ({
        reference,
        customer,
        due,
        quantity,
        urgent: urgent === 1,
      })),
    close: () => django('down'),
  };
}

export const CONFIRMATION = 'was added successfully';
