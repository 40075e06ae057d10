import { describe, expect, test } from 'vitest';
import { supposing } from '../../dist/catalog/parts.js';
import { problemsOfUses } from '../../dist/catalog/use-rules.js';
import { WholeOutput } from '../../dist/catalog/whole-output.js';
import { parseDefinition } from '../../dist/definition/parse.js';
import { collect, definitionOf, fill, navigate, submit } from '../support/fixtures.js';

const open = navigate('https://desk.example/');
const use = (wbt, input, name) => ({ do: 'use', wbt, input, name });
const each = (of, ...steps) => ({ do: 'each', of, steps });
const text = (name, rest) => ({ name, type: 'text', ...rest });
const writing = (name, steps, rest) =>
  parseDefinition(definitionOf(name, steps, { wbt_type: 'submitting_form', ...rest }));
const reading = (name, steps, rest) => parseDefinition(definitionOf(name, steps, rest));

const mails = use('mails', {}, 'inbox');
const issue = (subject, rest) => use('new_issue', { subject, ...rest }, 'issue');
const catalog = supposing({ find: () => undefined }, [
  reading('mails', [
    open,
    collect('rows', 'Mails', { as: 'table', columns: ['Subject', { find: 'Sent on', as: 'date' }] }),
    collect('anything', 'Others', { as: 'table' }),
    collect('tags', 'Tags', { as: 'list' }),
    collect('title', 'Title'),
    { do: 'download', name: 'file', target: 'Export' },
  ]),
  writing(
    'new_issue',
    [open, fill('Subject', '{{subject}}'), submit('Save'), collect('number', 'No', { as: 'number' })],
    {
      inputs: [
        text('subject'),
        { name: 'hours', type: 'number', required: false },
        text('pin', { secret: true, required: false }),
      ],
    },
  ),
  writing('outer', [use('middle')]),
  writing('middle', [use('whole')]),
]);

describe('a definition that uses others', () => {
  test.each([
    ['columns by either spelling', [mails, each('{{inbox.rows}}', issue('{{item.Subject}} {{item.sent_on.year}}'))]],
    ['any column of a table that names none', [mails, each('{{inbox.anything}}', issue('{{item.Whatever}}'))]],
    ['a list of texts', [mails, each('{{inbox.tags}}', issue('{{item}}'))]],
    [
      'a row by its number, and a count',
      [mails, issue('{{inbox.rows[0].Subject}}', { hours: '{{inbox.rows.length}}' })],
    ],
    ['a file and its name', [mails, issue('{{inbox.file}}', { hours: '{{inbox.file.bytes}}' })]],
    [
      'what an earlier loop has added to the rows',
      [mails, each('{{inbox.rows}}', issue('x')), use('new_issue', { subject: '{{inbox.rows[0].issue.number}}' })],
    ],
    [
      'the data of either branch',
      [
        { do: 'if', when: { value: '{{word}}' }, steps: [issue('x')], otherwise: [use('mails', {}, 'issue')] },
        use('new_issue', { subject: '{{issue.number}}{{issue.title}}' }),
      ],
    ],
  ])('may name %s', (_what, steps) => {
    expect(problemsOfUses(catalog, writing('whole', steps, { inputs: [text('word')] }))).toEqual([]);
  });

  test.each([
    [[use('new_isue')], 'pages[0].steps[0]: There is no WBT "new_isue". Teach or import it first'],
    [[issue('x', { hour: 1 })], 'new_issue has no input "hour". Did you mean "hours"?'],
    [[use('new_issue')], 'new_issue needs "subject". Add it to "input".'],
    [[issue('x', { hours: 'many' })], '"hours" of new_issue: "many" is not a number.'],
    [[mails, issue('{{inbox.titel}}')], 'steps[1]: There is no {{inbox.titel}}. {{inbox}} has rows, anything,'],
    [[mails, issue('{{inbox.rows.Subject}}')], '{{inbox.rows}} is a list. Go through it with an "each" step.'],
    [[mails, issue('{{inbox.rows}}')], '"subject" of new_issue takes one value, and {{inbox.rows}} holds several.'],
    [[issue('x'), open, fill('No', '{{issue.number.year}}')], '{{issue.number}} is one value, with no parts.'],
    [[mails, each('{{inbox}}', issue('x'))], '{{inbox}} is no list. Write {{inbox.rows}}.'],
    [[mails, each('{{inbox.title}}', issue('x'))], '{{inbox.title}} is no list.'],
    [[mails, each('{{inbox.rows}}', issue('{{item.From}}'))], 'steps[1]: steps[0]: There is no {{item.From}}.'],
    [[mails, { ...each('{{inbox.rows}}', issue('x')), once_by: '{{item.link}}' }], 'There is no {{item.link}}.'],
    [[use('whole')], 'That is a circle: whole uses whole.'],
    [[use('outer')], 'That is a circle: whole uses outer uses middle uses whole.'],
    [[issue('x', { pin: '{{word}}' })], '{{word}} goes into a secret of new_issue. Give that input "secret": true.'],
    [[issue('x', { pin: '1234' })], '"pin" is a secret of new_issue, and cannot be written here.'],
  ])('is refused with the place and the mend: %#', (steps, problem) => {
    const whole = writing('whole', steps, { inputs: [text('word')] });
    expect(problemsOfUses(catalog, whole)).toEqual([expect.stringContaining(problem)]);
  });

  test('may not write through a part if it only gets data', () => {
    expect(problemsOfUses(catalog, reading('whole', [issue('x')]))).toEqual([
      expect.stringContaining('new_issue writes, and a getting_data WBT may not use it.'),
    ]);
  });
});

describe('its output schema', () => {
  test('has the data of its parts, also for each row', () => {
    const inputs = [{ name: 'entries', type: 'rows', inputs: [text('subject')] }];
    const loops = [each('{{inbox.rows}}', issue('x')), each('entries', issue('{{item.subject}}'))];
    const whole = writing('whole', [mails, ...loops], { inputs });
    const output = new WholeOutput(catalog);
    const row = output.of(whole).properties.inbox.properties.rows.items;
    expect(Object.keys(row.properties)).toEqual(['Subject', 'Sent on', 'issue']);
    for (const { properties } of [row, output.ofGivenRows(whole)])
      expect(Object.keys(properties.issue.properties)).toEqual(['number']);
  });

  test('stays small where each level uses the next twice', () => {
    const levels = Array.from({ length: 40 }, (_, level) =>
      reading(
        `level_${level}`,
        ['left', 'right'].map((name) => use(level ? `level_${level - 1}` : 'mails', {}, name)),
      ),
    );
    const schema = new WholeOutput(supposing(catalog, levels)).of(levels.at(-1));
    expect(JSON.stringify(schema).length).toBeLessThan(50_000);
  });
});
