import { expect } from 'vitest';
import { click, collect, navigate } from '../support/fixtures.js';

/** The list chores of each real app, by the labels that a person sees, and their rows as the app's database has them. */

const table = (target, columns) => collect('rows', target, { as: 'table', columns });
const list = (target) => collect('rows', target, { as: 'list' });
const two = (number) => String(number).padStart(2, '0');

const curled = (text) => text.replace(/"(.*?)"/g, '“$1”').replaceAll("'", '’');

/** A time as the apps write it in English, from one in UTC. */
function clockOf(time) {
  const at = new Date(typeof time === 'number' ? time : `${time.replace(' ', 'T')}Z`);
  const [year, month, day] = at.toISOString().slice(0, 10).split('-');
  const [hour, half] = [at.getUTCHours() % 12 || 12, at.getUTCHours() < 12 ? 'AM' : 'PM'];
  return { year, month, day, hour, half, minute: two(at.getUTCMinutes()), second: two(at.getUTCSeconds()) };
}

export const LISTS = {
  django: {
    variants: ['3.2', '6.0'],
    chores: (url) => ({
      orders: {
        steps: [
          navigate(url),
          click('Orders'),
          table('Reference', [
            ...['Reference', 'Customer', 'Quantity', 'Status', 'Urgent'].map((find) => ({
              find,
              name: find.toLowerCase(),
            })),
            { find: 'Due date', name: 'due', as: 'date' },
          ]),
        ],
        rows: (launch) =>
          launch(
            'query',
            'site.db',
            `select reference, c.name customer, due, cast(quantity as text) quantity,
            upper(substr(status, 1, 1)) || substr(status, 2) status, iif(urgent, 'True', 'False') urgent
            from office_order o join office_customer c on c.id = customer_id order by reference`,
          ).rows,
      },
    }),
  },
  gitea: {
    variants: ['1.25'],
    chores: (url) => ({
      issues: {
        steps: [navigate(`${url}alice/handbook/issues`), list('#45')],
        rows: (launch) =>
          launch(
            'query',
            'data/gitea.db',
            `select i.[index] number, i.name title, u.name author,
            (select group_concat(l.name, ' ') from issue_label x join label l on l.id = label_id where issue_id = i.id) labels
            from issue i join user u on u.id = poster_id order by number desc`,
          ).rows.map(({ number, title, labels, author }) =>
            expect.stringMatching(
              `^${[title, labels].filter(Boolean).join(' ')} #${number} opened (now|.+ ago) by ${author}$`,
            ),
          ),
      },
    }),
  },
  mediawiki: {
    variants: ['vector', 'vector-2022', 'timeless', 'minerva'],
    chores: (url) => ({
      short_pages: {
        steps: [navigate(new URL('index.php?title=Special:ShortPages', url).href), list('Short pages')],
        rows: (launch) =>
          launch(
            'query',
            'db/wiki.sqlite',
            `select '(hist) ' || replace(page_title, '_', ' ') || ' [' || page_len || ' bytes]' line
            from page where page_namespace = 0 order by page_len, page_id`,
          ).rows.map(({ line }) => line),
      },
      spare_parts: {
        steps: [navigate(new URL('index.php?title=Spare_parts', url).href), table('Spare parts')],
        rows(launch) {
          const [{ source }] = launch(
            'query',
            'db/wiki.sqlite',
            "select cast(old_text as text) source from text where source like '%!! Shelf%'",
          ).rows;
          return [...source.matchAll(/^\| (.+) \|\| (.+) \|\| (.+)$/gm)].map(([, Part, Shelf, stock]) => ({
            Part,
            Shelf,
            'In stock': stock,
          }));
        },
      },
    }),
  },
  mlflow: {
    variants: ['3.1', '3.10'],
    chores: (url, variant) => ({
      models: {
        steps: [navigate(`${url}#/models`), table('Registered Models')],
        rows: (launch) =>
          launch(
            'query',
            'mlflow.db',
            'select name, last_updated_time time from registered_models order by name',
          ).rows.map(({ name, time }) => {
            const { year, month, day, hour, minute, second, half } = clockOf(time);
            const modified = `${month}/${day}/${year}, ${two(hour)}:${minute}:${second} ${half}`;
            return {
              Name: name,
              'Latest version': '—',
              'Aliased versions': '',
              'Created by': '',
              'Last modified': modified,
              Tags: '—',
            };
          }),
      },
      runs: {
        steps: [navigate(`${url}#/experiments/1${variant === '3.1' ? '' : '/runs'}`), table('Run Name')],
        rows: (launch) =>
          launch(
            'query',
            'mlflow.db',
            'select name, (end_time - start_time) / 60000.0 minutes from runs order by start_time desc',
          ).rows.map(({ name, minutes }) => ({
            'Run Name': name,
            Created: expect.stringMatching(/^\d+ years ago$/),
            Dataset: '-',
            Duration: `${minutes}min`,
            Source: '-',
            Models: '-',
          })),
      },
    }),
  },
  redmine: {
    variants: ['default', 'classic', 'alternate'],
    chores: (url) => ({
      issues: {
        steps: [navigate(`${url}projects/warehouse/issues`), table('Issues')],
        rows: (launch) =>
          launch(
            'query',
            'redmine.db',
            `select cast(i.id as text) [#], t.name Tracker, s.name Status, p.name Priority, subject Subject,
            coalesce(u.firstname || ' ' || u.lastname, '') Assignee, i.updated_on Updated
            from issues i join trackers t on t.id = tracker_id join issue_statuses s on s.id = status_id
            join enumerations p on p.id = priority_id left join users u on u.id = assigned_to_id order by i.id desc`,
          ).rows.map((row) => {
            const { year, month, day, hour, minute, half } = clockOf(row.Updated);
            return { ...row, Updated: `${month}/${day}/${year} ${two(hour)}:${minute} ${half}` };
          }),
      },
    }),
  },
  roundcube: {
    variants: ['elastic', 'larry', 'classic'],
    chores: (url) => ({
      inbox: {
        steps: [
          navigate(url),
          // No headings are drawn, so the columns are named by what the first row says.
          table('Invoice 120', [
            { find: 'Alder Supplies', name: 'sender' },
            { find: '2023-11-19 22:13', name: 'date' },
            { find: 'Invoice 120', name: 'subject' },
          ]),
        ],
        rows: (launch) =>
          launch('state')
            .inbox.map((mail) => ({ ...mail, date: mail.date.slice(0, 16).replace('T', ' ') }))
            .sort((first, second) => second.date.localeCompare(first.date)),
      },
    }),
  },
  wordpress: {
    variants: ['6.1'],
    chores: (url) => ({
      posts: {
        steps: [navigate(`${url}edit.php`), table('Posts')],
        rows(launch) {
          const terms = (
            kind,
          ) => `coalesce((select group_concat(t.name order by t.name separator ', ') from wp_term_relationships r
            join wp_term_taxonomy x using (term_taxonomy_id) join wp_terms t using (term_id) where object_id = p.ID and taxonomy = '${kind}'), '—')`;
          return launch(
            'query',
            'wordpress',
            `select post_title Title, display_name Author, ${terms('category')} Categories, ${terms('post_tag')} Tags,
            if(comment_count, comment_count, '—') Comments,
            concat('Published ', date_format(post_date, '%Y/%m/%d at %l:%i '), lower(date_format(post_date, '%p'))) Date
            from wp_posts p join wp_users u on u.ID = post_author where post_type = 'post' and post_status <> 'auto-draft' order by post_date desc`,
          ).rows.map((row) => ({ ...row, Title: curled(row.Title) }));
        },
      },
    }),
  },
  tryton: {
    variants: ['de'],
    chores: (url) => ({
      parties: {
        steps: [navigate(`${url}#erp/model/party.party`), table('Name')],
        rows: (launch) =>
          launch(
            'query',
            'erp.sqlite',
            `select code [Code Partei], name Name, '' Sprache, '' Steueridentifikator,
            '0,00' [Forderungen heute], '0,00' [Verbindlichkeiten heute] from party_party order by name, id`,
          ).rows,
      },
    }),
  },
};
