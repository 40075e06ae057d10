import { click, fill, navigate, submit } from '../support/fixtures.js';
import { APPS, PIXEL } from './chores.js';

/** Each write chore of the real apps: the examples that teach it, other values, and values that the app refuses. */

const press = (key) => ({ do: 'press', key });
const pause = (seconds) => ({ do: 'wait', seconds });
const asIs = (site) => site;

export const WRITES = {
  django: {
    signIn: asIs,
    chores: (url) => ({
      add_order: {
        url,
        steps: [
          click('Orders'),
          click('Add order'),
          fill('Reference', '{{reference}}'),
          fill('Customer', 'Maple Books'),
          fill('Due date', '2031-03-15'),
          fill('Quantity', '{{quantity}}'),
          submit('Save'),
        ],
        examples: { reference: 'ORD-9001', quantity: '12' },
        values: { reference: 'ORD-9002', quantity: '7' },
        refusal: { values: { quantity: '-3' }, words: /greater than or equal/ },
        count: (state) => state.new_orders.length,
      },
      mark_shipped: {
        url,
        steps: APPS.django.chores(url, String).mark_shipped.steps.slice(1),
        examples: { reference: 'ORD-0007' },
        values: { reference: 'ORD-0008' },
        count: (state) => state.admin_log.filter(({ action }) => action === 'change').length,
      },
    }),
  },
  gitea: {
    signIn: APPS.gitea.signIn,
    chores: (url, file) => ({
      new_issue: {
        url: `${url}alice/handbook/issues`,
        steps: [
          click('New Issue'),
          fill('Title', '{{title}}'),
          fill('Leave a comment', 'On the second floor.'),
          fill('Labels', ['bug']),
          fill('Assignees', ['bob']),
          fill('Drop files or click here to upload', file('log.txt', 'Jam')),
          submit('Create Issue'),
        ],
        examples: { title: 'Printer jams' },
        values: { title: 'Scanner hums' },
        refusal: { values: { title: '   ' }, words: /cannot be empty/ },
        count: (state) => state.new_issues.length,
      },
      close_issue: {
        url: `${url}alice/handbook/issues`,
        steps: [
          navigate(`${url}alice/handbook/issues/{{number}}`),
          fill('Leave a comment', '{{comment}}'),
          submit('Close with Comment'),
        ],
        examples: { number: '7', comment: 'Done' },
        values: { number: '8', comment: 'Mended today' },
        count: (state) => state.closed_issues.length,
      },
    }),
  },
  mediawiki: {
    signIn: APPS.mediawiki.signIn,
    chores: (url, file) => ({
      edit_page: {
        url,
        steps: [
          fill('Search', '{{title}}'),
          press('Enter'),
          click('Edit'),
          fill('Wikitext source editor', '{{text}}'),
          fill('Summary', 'Shorter'),
          submit('Save changes'),
        ],
        examples: { title: 'Procedure 007', text: 'Drain the pump first.' },
        values: { title: 'Procedure 008', text: "Close the '''valve''' last." },
        count: (state) => state.edits.length,
      },
      upload_file: {
        url,
        steps: [click('Upload file'), fill('Source filename', '{{file}}'), submit('Upload file')],
        examples: { file: file('Pump.png', Buffer.from(PIXEL, 'base64')) },
        values: { file: file('Valve.png', Buffer.concat([Buffer.from(PIXEL, 'base64'), Buffer.from([0])])) },
        refusal: { values: { file: file('Fake.png', 'No picture') }, words: /extension|type/ },
        count: (state) => state.uploads.length,
      },
    }),
  },
  mlflow: {
    chores: (url) => ({
      create_model: {
        url,
        steps: APPS.mlflow.chores(url, String, '3.10').create_model.steps.slice(1),
        examples: { name: 'churn-2031' },
        values: { name: 'fraud-watch' },
        refusal: { values: { name: 'store-01' }, words: /already exists/ },
        count: (state) => state.model_tags.length,
      },
    }),
  },
  redmine: {
    signIn: asIs,
    chores: (url) => ({
      new_ticket: {
        url: `${url}projects/warehouse/issues`,
        steps: [
          click('New issue'),
          fill('Tracker', 'Support'),
          fill('Subject', '{{subject}}'),
          fill('Description', 'It squeaks.'),
          fill('Priority', 'High'),
          fill('Assignee', 'Bob Baker'),
          fill('Estimated time', '{{hours}}'),
          submit('Create'),
        ],
        examples: { subject: 'Forklift service', hours: '2' },
        values: { subject: 'Ramp repair', hours: '3' },
        refusal: { values: { hours: 'many' }, words: /Estimated time is invalid/ },
        count: (state) => state.new_issues.length,
      },
      log_time: {
        url: `${url}issues/7`,
        steps: [
          click('Log time'),
          fill('Hours', '{{hours}}'),
          fill('Comment', '{{comment}}'),
          fill('Activity', 'Development'),
          submit('Create'),
        ],
        examples: { hours: '1.5', comment: 'Bolts checked' },
        values: { hours: '0.25', comment: 'Rack swept' },
        refusal: { values: { hours: 'long' }, words: /Hours is invalid/ },
        count: (state) => state.time_entries.length,
      },
    }),
  },
  roundcube: {
    signIn: asIs,
    chores: (url) => ({
      send_mail: {
        url,
        steps: [
          click('Compose'),
          fill('To', 'bob@example.test', { field_type: 'text_box' }),
          fill('Subject', '{{subject}}'),
          fill('Message', 'The van comes at ten.'),
          submit('Send'),
        ],
        examples: { subject: 'Delivery on Friday' },
        values: { subject: 'Delivery on Monday' },
        count: (state) => state.delivered.length,
      },
      add_contact: {
        url,
        steps: [
          click('Contacts'),
          click('Create'),
          fill('First Name', '{{first}}'),
          fill('Last Name', 'Cooper'),
          fill('Email', '{{email}}'),
          submit('Save'),
        ],
        examples: { first: 'Carol', email: 'carol@example.test' },
        values: { first: 'Daniel', email: 'daniel@example.test' },
        refusal: { values: { email: 'daniel at home' }, words: /Invalid email address/ },
        count: (state) => state.contacts.length,
      },
    }),
  },
  wordpress: {
    signIn: asIs,
    chores: (url) => ({
      add_post: {
        url: `${url}post-new.php`,
        steps: [fill('Add title', '{{title}}'), click('Publish'), submit({ find: 'Publish', nth: 2 })],
        examples: { title: 'Canteen opens' },
        values: { title: 'Car park closes' },
        count: (state) => state.new_posts.filter(({ status }) => status === 'publish').length,
      },
      quick_edit: {
        url: `${url}edit.php`,
        steps: [
          navigate(`${url}edit.php?s={{title}}`),
          { do: 'hover', target: '{{title}}' },
          click({ find: 'Quick Edit', row: '{{title}}' }),
          fill('Slug', '{{slug}}'),
          fill('Day', '{{day}}'),
          submit('Update'),
        ],
        examples: { title: 'Notice 001', slug: 'last-notice', day: '11' },
        values: { title: 'Notice 002', slug: 'other-notice', day: '12' },
        refusal: { values: { day: '31' }, words: /date/i },
        count: (state) => state.changed_posts.length,
      },
    }),
  },
  tryton: {
    signIn: (site) => ({ ...site, url: `${site.url}#erp` }),
    chores: (url) => ({
      new_sale: {
        url: `${url}#erp/model/sale.sale`,
        steps: [
          pause(4),
          click('Neu'),
          pause(3),
          fill('Partei', '{{party}}', { field_type: 'dropdown' }),
          pause(2),
          fill('Referenz', '{{reference}}'),
          submit('Speichern'),
        ],
        optional: 'party',
        examples: { party: 'Kunde 003', reference: 'A-100' },
        values: { party: 'Kunde 004', reference: 'A-200' },
        refusal: { values: { party: undefined }, words: /"Partei" ist erforderlich/ },
        count: (state) => state.sales.length,
      },
      change_party: {
        url: `${url}#erp/model/party.party`,
        steps: [
          pause(3),
          fill('Filter', '{{party}}'),
          press('Enter'),
          pause(1),
          click('{{party}}', { count: 2 }),
          pause(2),
          fill('Stadt', '{{city}}'),
          submit('Speichern'),
        ],
        examples: { party: 'Kunde 001', city: 'Bonn' },
        values: { party: 'Kunde 002', city: 'Mainz' },
        count: (state) => state.changed_parties.length,
      },
    }),
  },
};
