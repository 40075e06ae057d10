import type { Definition } from '../../definition/definition.js';
import { parseDefinition } from '../../definition/parse.js';
import { CUSTOMERS, type Order } from './pages.js';

export const PRACTICE_ACCOUNT = 'practice';

export const FIRST_ORDERS: readonly Order[] = [
  { reference: 'ORD-0001', customer: 'Alder Bakery', due: '2031-01-20', quantity: 40, urgent: false },
  { reference: 'ORD-0002', customer: 'Willow Garden', due: '2031-02-03', quantity: 6, urgent: true },
  { reference: 'ORD-0003', customer: 'Cedar Cycles', due: '2031-02-17', quantity: 15, urgent: false },
];

function addOrder(origin: string): object {
  return {
    name: 'practice_add_order',
    description: 'Add an order to the practice shop.',
    wbt_type: 'submitting_form',
    wbt_automation_mode: 'supervised',
    inputs: [
      { name: 'reference', type: 'text', description: "The order's reference", example: 'ORD-1001' },
      { name: 'customer', type: 'choice', options: CUSTOMERS, example: 'Maple Books' },
      { name: 'due_date', type: 'date', example: '2031-03-15' },
      { name: 'quantity', type: 'number', default: 1 },
      { name: 'urgent', type: 'boolean', default: false },
    ],
    pages: [
      {
        name: 'Add order',
        description: 'The order form',
        steps: [
          { do: 'navigate', url: `${origin}/orders` },
          { do: 'click', target: 'Add order' },
          { do: 'fill', target: 'Reference', value: '{{reference}}' },
          { do: 'fill', target: 'Customer', value: '{{customer}}' },
          { do: 'fill', target: 'Due date', value: '{{due_date}}' },
          { do: 'fill', target: 'Quantity', value: '{{quantity}}' },
          { do: 'fill', target: 'Urgent', value: '{{urgent}}' },
          { do: 'submit', target: 'Save', expect: { text: 'was added' } },
        ],
      },
    ],
    verify: [
      { do: 'navigate', url: `${origin}/orders?q={{reference}}` },
      { do: 'check', target: { find: 'Customer', row: '{{reference}}' }, equals: '{{customer}}' },
    ],
  };
}

function listOrders(origin: string): object {
  return {
    name: 'practice_orders',
    description: "Read the practice shop's orders as a table.",
    wbt_type: 'getting_data',
    wbt_automation_mode: 'autonomous',
    pages: [
      {
        name: 'Orders',
        description: 'The list of orders',
        steps: [
          { do: 'navigate', url: `${origin}/orders` },
          { do: 'collect', name: 'orders', target: 'Reference', as: 'table' },
        ],
      },
    ],
  };
}

export function examplesFor(origin: string): Definition[] {
  return [addOrder(origin), listOrders(origin)].map((example) =>
    parseDefinition({ format: 1, account: PRACTICE_ACCOUNT, ...example }),
  );
}
