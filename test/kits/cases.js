import { expect } from 'vitest';
import { fill } from '../support/fixtures.js';

const DATE = '2031-03-15';

const NAME = [fill('Full name', 'Zoë Lovelace'), { name: 'Zoë Lovelace' }];
const FRUIT = [fill('Fruit', 'Pear'), { fruit: 'pear' }];
const CITY = [fill('City', 'Bergen'), { city: 'bergen' }];
const COLOURS = [fill('Colours', ['Green', 'Blue']), { colours: ['green', 'blue'] }];
const LANGUAGES = [fill('Languages', ['English', 'German']), { languages: ['english', 'german'] }];
const EXTRAS = [fill('Extras', ['Insurance', 'Tracking']), { extras: ['insurance', 'tracking'] }];
const URGENT = [fill('Urgent', true), { urgent: true }];
const NEWSLETTER = [fill('Newsletter', false), { newsletter: false }];
const SPEED = [fill('Speed', 'Express'), { speed: 'express' }];
const VOLUME = [fill('Volume', 65), { volume: 65 }];
const DELIVERY = [fill('Delivery date', DATE), { delivery: DATE }];
const RETURNING = [fill('Return date', DATE), { returning: DATE }];
const PHONE = [fill('Phone', '2025550143'), { phone: '2025550143' }];

const KEPT_COLOUR = [fill('Colours', ['Red', 'Blue']), { colours: ['red', 'blue'] }];

const NO_FRUIT = [fill('Fruit', 'Plum'), 'Plum jam'];
const NO_CITY = [fill('City', 'York'), 'New York'];
const NO_COLOUR = [fill('Colours', ['Green', 'Yellow']), 'Yellow ochre'];
const NO_LANGUAGE = [fill('Languages', ['English', 'Gaelic']), 'Scottish Gaelic'];

/** The order in which a widget keeps its values is its own business. */
export function withSortedLists(state) {
  const sorted = (value) => (Array.isArray(value) ? value.toSorted() : value);
  return Object.fromEntries(Object.entries(state).map(([key, value]) => [key, sorted(value)]));
}

/**
 * For each page: the state that it posts when untouched, and its cases.
 * - `widgets`: [what, step or steps, the keys that change]. Together they fill the whole form.
 * - `variants`: the same, for a widget that is already in `widgets`.
 * - `missing`: [what, a step with an option that is not there, an option that must be among the candidates].
 */
export const kitsWith = ({ receipt }) => [
  {
    kit: 'MUI',
    page: 'mui',
    initial: {
      name: 'Old name',
      fruit: 'apple',
      colours: ['red'],
      city: null,
      languages: ['danish'],
      urgent: false,
      newsletter: true,
      speed: 'standard',
      volume: 20,
      receipt: null,
      delivery: null,
    },
    widgets: [
      ['TextField', ...NAME],
      ['Select', ...FRUIT],
      ['multiple Select', ...COLOURS],
      ['Autocomplete with a slow search', ...CITY],
      ['multiple Autocomplete', ...LANGUAGES],
      ['Checkbox', ...URGENT],
      ['Switch', ...NEWSLETTER],
      ['RadioGroup', ...SPEED],
      ['Slider', ...VOLUME],
      ['file input in a Button', fill('Upload receipt', receipt), { receipt: 'receipt.txt' }],
      ['DatePicker', ...DELIVERY],
    ],
    variants: [['multiple Select, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['Select', ...NO_FRUIT],
      ['multiple Select', ...NO_COLOUR],
      ['Autocomplete with a slow search', ...NO_CITY],
      ['multiple Autocomplete', ...NO_LANGUAGE],
    ],
  },
  {
    kit: 'Ant Design',
    page: 'antd',
    initial: {
      name: 'Old name',
      quantity: 1,
      room: null,
      city: null,
      colours: ['red'],
      tags: ['draft'],
      country: 'norway',
      region: 'agder',
      delivery: null,
      pickup: null,
      newsletter: true,
      extras: ['gift-wrap'],
      speed: 'standard',
      volume: 20,
      languages: ['danish'],
    },
    widgets: [
      ['Input', ...NAME],
      ['InputNumber', fill('Quantity', 12.5), { quantity: 12.5 }],
      ['Select with a virtual list', fill('Room', 'Room 17'), { room: 'room-17' }],
      ['Select with search', ...CITY],
      ['multiple Select', ...COLOURS],
      ['tags Select, with a new tag', fill('Tags', ['fragile', 'heavy']), { tags: ['fragile', 'heavy'] }],
      [
        'dependent Selects',
        [fill('Country', 'Sweden'), fill('Region', 'Uppsala')],
        { country: 'sweden', region: 'uppsala' },
      ],
      ['DatePicker', ...DELIVERY],
      ['TimePicker', fill('Pickup time', '14:30:00'), { pickup: '14:30:00' }],
      ['Switch', ...NEWSLETTER],
      ['Checkbox.Group', ...EXTRAS],
      ['Radio.Group', ...SPEED],
      ['Slider', ...VOLUME],
      ['Transfer', ...LANGUAGES],
    ],
    variants: [['multiple Select, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['Select with a virtual list', fill('Room', 'Room 201'), expect.stringMatching(/^Room \d+$/)],
      ['Select with search', ...NO_CITY],
      ['multiple Select', ...NO_COLOUR],
      ['Transfer', ...NO_LANGUAGE],
    ],
  },
  {
    kit: 'React',
    page: 'react-misc',
    initial: {
      city: null,
      colours: ['red'],
      delivery: '2030-11-20',
      returning: '2030-11-25',
      phone: '',
      fruit: 'apple',
      urgent: false,
      newsletter: true,
    },
    widgets: [
      ['react-select', ...CITY],
      ['multiple react-select', ...COLOURS],
      ['react-datepicker with the day first', ...DELIVERY],
      ['react-datepicker behind a button', ...RETURNING],
      ['react-imask', ...PHONE],
      ['Radix Select', ...FRUIT],
      ['Radix Checkbox', ...URGENT],
      ['Radix Switch', ...NEWSLETTER],
    ],
    variants: [
      ['multiple react-select, keeping what is chosen', ...KEPT_COLOUR],
      [
        'react-datepicker with a day that could be a month',
        fill('Delivery date', '2031-03-04'),
        { delivery: '2031-03-04' },
      ],
    ],
    missing: [
      ['react-select', ...NO_CITY],
      ['multiple react-select', ...NO_COLOUR],
      ['Radix Select', ...NO_FRUIT],
    ],
  },
  {
    kit: 'Element Plus',
    page: 'element-plus',
    initial: {
      name: 'Old name',
      fruit: 'apple',
      city: null,
      colours: ['red'],
      delivery: null,
      newsletter: true,
      extras: ['gift-wrap'],
      speed: 'standard',
      volume: 20,
    },
    widgets: [
      ['input', ...NAME],
      ['select', ...FRUIT],
      ['filterable select', ...CITY],
      ['multiple select', ...COLOURS],
      ['date picker', ...DELIVERY],
      ['switch', ...NEWSLETTER],
      ['checkbox group', ...EXTRAS],
      ['radio group', ...SPEED],
      ['slider', ...VOLUME],
    ],
    variants: [['multiple select, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['select', ...NO_FRUIT],
      ['filterable select', ...NO_CITY],
      ['multiple select', ...NO_COLOUR],
    ],
  },
  {
    kit: 'Shoelace',
    page: 'shoelace',
    initial: {
      name: 'Old name',
      notes: 'Old notes',
      fruit: 'apple',
      colours: ['red'],
      urgent: false,
      newsletter: true,
      speed: 'standard',
      volume: 20,
    },
    widgets: [
      ['input', ...NAME],
      ['textarea', fill('Notes', 'One\nTwo'), { notes: 'One\nTwo' }],
      ['select', ...FRUIT],
      ['multiple select', ...COLOURS],
      ['checkbox', ...URGENT],
      ['switch', ...NEWSLETTER],
      ['radio group', ...SPEED],
      ['range', ...VOLUME],
    ],
    variants: [['multiple select, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['select', ...NO_FRUIT],
      ['multiple select', ...NO_COLOUR],
    ],
  },
  {
    kit: 'Plain scripts',
    page: 'plain',
    initial: {
      delivery: null,
      returning: '2030-11-25',
      fruit: 'apple',
      colours: ['red'],
      tree: 'alder',
      languages: ['danish'],
      bird: 'crow',
      extras: ['gift-wrap'],
      invoice: '2031-08-20',
      city: null,
      volume: 20,
      phone: '',
    },
    widgets: [
      ['flatpickr', ...DELIVERY],
      ['flatpickr with altInput', ...RETURNING],
      ['Select2', ...FRUIT],
      ['multiple Select2', ...COLOURS],
      ['Choices', fill('Tree', 'Ash'), { tree: 'ash' }],
      ['multiple Choices', ...LANGUAGES],
      ['Tom Select', fill('Bird', 'Owl'), { bird: 'owl' }],
      ['multiple Tom Select', ...EXTRAS],
      ['jQuery UI datepicker', fill('Invoice date', DATE), { invoice: DATE }],
      ['jQuery UI autocomplete', ...CITY],
      ['noUiSlider', ...VOLUME],
      ['Inputmask', ...PHONE],
    ],
    variants: [['multiple Select2, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['Select2', ...NO_FRUIT],
      ['multiple Select2', ...NO_COLOUR],
      ['Choices', fill('Tree', 'Birch'), 'Silver birch'],
      ['multiple Choices', ...NO_LANGUAGE],
      ['Tom Select', fill('Bird', 'Eagle'), 'Sea eagle'],
      ['multiple Tom Select', fill('Extras', ['Tracking', 'Gift']), expect.stringMatching(/^(Gift wrap|Insurance)$/)],
    ],
  },
  {
    kit: 'Fomantic UI',
    page: 'fomantic',
    initial: { fruit: 'apple', city: '', colours: ['red'] },
    widgets: [
      ['dropdown', ...FRUIT],
      ['search dropdown', ...CITY],
      ['multiple dropdown', ...COLOURS],
    ],
    variants: [['multiple dropdown, keeping what is chosen', ...KEPT_COLOUR]],
    missing: [
      ['dropdown', ...NO_FRUIT],
      ['search dropdown', ...NO_CITY],
      ['multiple dropdown', ...NO_COLOUR],
    ],
  },
  {
    kit: 'Special',
    page: 'special',
    initial: { price: 0, starts: null, ends: null, office: null, script: 'old();', query: 'select 1' },
    widgets: [
      ['AutoNumeric with a decimal comma', fill('Price', 1.125), { price: 1.125 }],
      ['jQuery UI datepicker with times, for a day', fill('Starts', '2031-11-04'), { starts: '2031-11-04 00:00:00' }],
      ['jQuery UI datepicker with times', fill('Ends', '2031-11-05 14:30:00'), { ends: '2031-11-05 14:30:00' }],
      ['Cascader', fill('Office', 'Netherlands / Bergen'), { office: 'netherlands/bergen' }],
      ['CodeMirror', fill('Script', 'if (a) {\n  b("c");\n}'), { script: 'if (a) {\n  b("c");\n}' }],
      ['Ace', fill('Query', 'select name\nfrom staff'), { query: 'select name\nfrom staff' }],
    ],
    variants: [],
    missing: [],
  },
  {
    kit: 'Rich text',
    page: 'rich-text',
    initial: {
      summary: 'Old summary\nSecond line',
      comment: 'Old comment\nSecond line',
      article: 'Old article\nSecond line',
    },
    widgets: [
      ['Quill', fill('Summary', 'Fish & <chips>'), { summary: 'Fish & <chips>' }],
      ['Tiptap', fill('Comment', 'Salt & <pepper>'), { comment: 'Salt & <pepper>' }],
      ['TinyMCE', fill('Article', 'Bread & <butter>'), { article: 'Bread & <butter>' }],
    ],
    variants: [
      ['Quill, with two lines', fill('Summary', 'One\nTwo'), { summary: 'One\nTwo' }],
      ['Tiptap, with two lines', fill('Comment', 'One\nTwo'), { comment: 'One\nTwo' }],
      ['TinyMCE, with two lines', fill('Article', 'One\nTwo'), { article: 'One\nTwo' }],
    ],
    missing: [],
  },
];
