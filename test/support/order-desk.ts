import { collect, definitionOf, fill, navigate, submit } from './fixtures.js';
import { page, startSite } from './site.js';

export const HOSTILE = '<img src=x onerror="document.title=1"><b>bold</b>';
export const ROWS = 130;
/** Larger than one reply of the server. */
export const STATEMENT = Buffer.alloc(8 * 1024 * 1024, 'statement ');

const escaped = (text) => text.replaceAll('<', '&lt;');
const LINE = '<tr><td><input name="item" aria-label="Item"><td><input name="count" aria-label="Count"></tr>';

const orderForm = (error = '') => `<h1>New order</h1><form method="post" enctype="multipart/form-data">
  <p><label>Reference <input name="reference"></label> ${error && `<span class="error">${escaped(error)}</span>`}
  <p><label>Remark <textarea name="remark"></textarea></label>
  <p><label>Price <input name="price"></label>
  <p><label><input type="checkbox" name="urgent"> Urgent</label>
  <p><label>Due <input type="date" name="due"></label> <label>Hour <input type="time" name="hour"></label>
  <p><label>Carrier <select name="carrier"><option><option>Post<option>Courier</select></label>
  <fieldset><legend>Extras</legend>
    ${['Gift wrap', 'Insurance', 'Tracking'].map((extra) => `<label><input type="checkbox" name="extras" value="${extra}"> ${extra}</label>`).join('')}
  </fieldset>
  <p><label>Drawing <input type="file" name="drawing"></label>
  <table><tr><th>Item<th>Count</tr>${LINE}${LINE}</table>
  <button>Save</button></form>`;

function stockTable() {
  const names = [escaped(HOSTILE), '=1+1', ...Array.from({ length: ROWS - 2 }, (_, index) => `Part ${index + 3}`)];
  const rows = names.map((name, index) => `<tr><td>${name}<td>${index + 1}</tr>`).join('');
  return `<h1>Stock</h1><p>Warehouse: North</p><a href="/statement.txt">Statement</a>
    <table><caption>Parts</caption><tr><th>Description<th>No</tr>${rows}</table>`;
}

/** A site with a form that has every type of input, a long table, and a book whose replies can fail. */
export async function startOrderDesk() {
  const site = await startSite({
    'GET /order': page(orderForm()),
    'POST /order': ({ fields, reply }) =>
      fields.reference === 'TAKEN'
        ? reply(422, page(orderForm(`It is taken ${HOSTILE}`)))
        : page('<p role="status">The order was saved.</p>'),
    'GET /stock': page(stockTable()),
    'GET /statement.txt': ({ reply }) =>
      reply(200, STATEMENT, { 'content-type': 'text/plain', 'content-disposition': 'attachment' }),
    'GET /entry': async () => {
      await desk.gate;
      return page(desk.entryForm);
    },
    'POST /entry': ({ fields, drop }) =>
      fields.words.startsWith('lost') ? void drop() : page('<p role="status">The entry was saved.</p>'),
    'GET /entries': () =>
      page(
        `<table><tr><th>Title<th>State</tr>${desk.listed.map((title) => `<tr><td>${title}<td>Kept</tr>`).join('')}</table>`,
      ),
  });
  const steps = (path, rest) => [navigate(site.origin + path), ...rest];
  const lineSteps = [fill('Item', '{{item.name}}'), fill('Count', '{{item.count}}')];
  const fields = ['Reference', 'Remark', 'Price', 'Urgent', 'Due', 'Hour', 'Carrier', 'Extras', 'Drawing'];
  const desk = {
    ...site,
    listed: [],
    entryForm:
      '<form method="post"><label>Title <input name="words"></label><button id="go" name="go">Save</button></form>',
    orders: (reference) => site.posts('/order').flatMap(({ fields }) => (fields.reference === reference ? fields : [])),
    entries: (title) => site.posts('/entry').filter(({ fields }) => fields.words === title).length,
    order: definitionOf(
      'add_order',
      steps('/order', [
        ...fields.map((label) => fill(label, `{{${label.toLowerCase()}}}`)),
        { do: 'each', of: 'lines', steps: lineSteps },
        submit('Save'),
      ]),
      {
        description: 'Add an order to the order book.',
        wbt_automation_mode: 'supervised',
        inputs: [
          { name: 'reference', type: 'text', description: 'The number on the order slip', example: 'ORD-1' },
          { name: 'remark', type: 'text', required: false },
          { name: 'price', type: 'number', default: 5 },
          { name: 'urgent', type: 'boolean', default: 'no' },
          { name: 'due', type: 'date' },
          { name: 'hour', type: 'time', required: false },
          { name: 'carrier', type: 'choice', options: ['Post', 'Courier'] },
          { name: 'extras', type: 'choices', options: ['Gift wrap', 'Insurance', 'Tracking'], required: false },
          { name: 'drawing', type: 'file', required: false },
          {
            name: 'lines',
            type: 'rows',
            inputs: [
              { name: 'name', type: 'text' },
              { name: 'count', type: 'number' },
            ],
          },
        ],
      },
    ),
    stock: definitionOf(
      'read_stock',
      steps('/stock', [
        collect('warehouse', 'Warehouse'),
        { do: 'download', name: 'statement', target: 'Statement' },
        collect('parts', 'Parts', { as: 'table', columns: ['Description', { find: 'No', as: 'number' }] }),
      ]),
      { description: 'Read the parts in the warehouse.' },
    ),
    entry: definitionOf('add_entry', steps('/entry', [fill('Title', '{{title}}'), submit('Save')]), {
      description: 'Write an entry in the day book.',
      inputs: [{ name: 'title', type: 'text' }],
    }),
    readBack: steps('/entries', [{ do: 'check', target: { find: 'State', row: '{{title}}' }, equals: 'Kept' }]),
  };
  return desk;
}
