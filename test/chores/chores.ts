import { click, collect, fill, navigate, submit } from '../support/fixtures.js';

/** The write chores of each real app, by the labels that a person sees in its first variant, or in each of `taughtOn`. */

const text = (...names) => names.map((name) => ({ name, type: 'text' }));
const press = (key) => ({ do: 'press', key });
// A PNG of one pixel.
export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const APPS = {
  django: {
    variants: ['3.2', '6.0'],
    taughtOn: ['3.2', '6.0'],
    signIn: (site) => site,
    chores: (url, file, variant) => ({
      add_order: {
        inputs: [
          ...text('reference'),
          { name: 'lines', type: 'rows', inputs: [...text('product'), { name: 'count', type: 'number' }] },
        ],
        parameters: { reference: 'ORD-9001', lines: [{ product: 'Bolt', count: 3 }] },
        steps: [
          navigate(url),
          click('Orders'),
          click('Add order'),
          fill('Reference', '{{reference}}'),
          fill('Customer', 'Maple Books'),
          fill('Due date', '2031-03-15'),
          fill('Quantity', 12),
          fill('Urgent', true),
          fill('Tags', ['fragile']),
          fill('Attachment', file('note.txt', 'Hello')),
          {
            do: 'each',
            of: '{{lines}}',
            add: 'Add another Line',
            steps: [fill('Product', '{{item.product}}'), fill('Units', '{{item.count}}')],
          },
          submit('Save'),
        ],
        written: (state) => state.new_orders,
        expected: [
          {
            reference: 'ORD-9001',
            customer: 'Maple Books',
            due: '2031-03-15',
            quantity: 12,
            urgent: 1,
            tags: 'fragile',
            attachment: 'note.txt',
            lines: 'Bolt x3',
          },
        ],
      },
      mark_shipped: {
        inputs: text('reference'),
        parameters: { reference: 'ORD-0007' },
        steps: [
          navigate(url),
          click('Orders'),
          fill('Search', '{{reference}}'),
          press('Enter'),
          fill({ row: '{{reference}}', role: 'checkbox' }, true),
          fill('Action', 'Mark selected orders as shipped'),
          submit(variant === '6.0' ? 'Run' : 'Go'),
        ],
        written: (state) => state.admin_log.filter(({ action }) => action === 'change'),
        expected: [{ object: 'ORD-0007' }],
      },
    }),
  },
  gitea: {
    variants: ['1.25'],
    signIn: (site) => ({ ...site, url: `${site.url}user/login` }),
    chores: (url, file) => ({
      new_issue: {
        steps: [
          navigate(`${url}alice/handbook/issues`),
          click('New Issue'),
          fill('Title', 'Printer jams'),
          fill('Leave a comment', 'On the second floor.'),
          fill('Labels', ['bug']),
          fill('Milestone', 'Spring edition'),
          fill('Assignees', ['bob']),
          fill('Drop files or click here to upload', file('log.txt', 'Jam')),
          submit('Create Issue'),
        ],
        written: (state) => state.new_issues,
        expected: [
          {
            number: 46,
            title: 'Printer jams',
            body: 'On the second floor.',
            labels: 'bug',
            milestone: 'Spring edition',
            assignees: 'bob',
            attachments: 'log.txt',
          },
        ],
      },
      close_issue: {
        steps: [
          navigate(`${url}alice/handbook/issues/7`),
          fill('Leave a comment', 'Done'),
          submit('Close with Comment'),
        ],
        written: (state) => [...state.comments, ...state.closed_issues],
        expected: [{ issue: 7, body: 'Done' }, { number: 7 }],
      },
    }),
  },
  mediawiki: {
    variants: ['vector', 'vector-2022', 'timeless', 'minerva'],
    signIn: (site) => ({ ...site, url: new URL('index.php?title=Special:UserLogin', site.url).href }),
    chores: (url, file) => ({
      edit_page: {
        inputs: text('title'),
        parameters: { title: 'Procedure 007' },
        steps: [
          navigate(url),
          fill('Search', '{{title}}'),
          press('Enter'),
          click('{{title}}', { when: { text: 'Search results' } }),
          click('Edit'),
          fill('Wikitext source editor', 'Drain the pump first.'),
          fill('Summary', 'Shorter'),
          fill('This is a minor edit', true),
          submit('Save changes'),
        ],
        written: (state) => state.edits.filter(({ page }) => page !== 'Pump.png'),
        expected: [{ page: 'Procedure_007', text: 'Drain the pump first.', summary: 'Shorter', minor: 1 }],
      },
      upload_file: {
        steps: [
          navigate(url),
          click('Upload file'),
          fill('Source filename', file('Pump.png', Buffer.from(PIXEL, 'base64'))),
          submit('Upload file'),
        ],
        written: (state) => state.uploads,
        expected: [{ name: 'Pump.png' }],
      },
    }),
  },
  mlflow: {
    variants: ['3.1', '3.10'],
    taughtOn: ['3.1', '3.10'],
    chores: (url, _file, variant) => ({
      create_model: {
        inputs: text('name'),
        parameters: { name: 'churn-2031' },
        steps: [
          navigate(url),
          ...(variant === '3.1' ? [click('Models')] : [click('Model training'), click('Model registry')]),
          click('Create Model'),
          fill('Model name', '{{name}}'),
          submit('Create'),
          click('Tags'),
          fill('Name', 'owner'),
          fill('Value', 'alice'),
          submit('Add'),
        ],
        written: (state) => [...state.new_models, ...state.model_tags],
        expected: [{ name: 'churn-2031' }, { model: 'churn-2031', key: 'owner', value: 'alice' }],
      },
    }),
  },
  roundcube: {
    variants: ['elastic', 'larry', 'classic'],
    taughtOn: ['elastic', 'larry', 'classic'],
    signIn: (site) => site,
    chores: (url, _file, variant) => ({
      add_contact: {
        steps: [
          navigate(url),
          click('Contacts'),
          click({ elastic: 'Create', larry: 'Add contact', classic: 'Create new contact' }[variant]),
          fill('First Name', 'Carol'),
          fill('Last Name', 'Cooper'),
          fill('Email', 'carol@example.test'),
          submit('Save'),
        ],
        written: (state) => state.contacts,
        expected: [{ firstname: 'Carol', surname: 'Cooper', email: 'carol@example.test' }],
      },
      amount_due: {
        inputs: text('subject'),
        parameters: { subject: 'Invoice 007' },
        steps: [
          navigate(url),
          fill(
            { elastic: 'Search terms', larry: 'Email search input', classic: 'quicksearchbox' }[variant],
            '{{subject}}',
          ),
          press('Enter'),
          click('{{subject}}'),
          collect('amount', 'Amount due'),
        ],
        data: { amount: '91.50 EUR' },
      },
    }),
  },
};
