import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeText } from '../../src/base/decode-text.js';
import { WbtError } from '../../src/base/errors.js';
import { packageFile } from '../../src/base/installation.js';
import { parseLenientJson } from '../../src/base/lenient-json.js';
import { asWritten } from '../../src/definition/definition.js';
import { fitParameters } from '../../src/definition/parameters.js';
import { parseDefinition } from '../../src/definition/parse.js';
import { render, renderUrl } from '../../src/definition/template.js';

const text = readFileSync(packageFile('examples/add_order.json'), 'utf8');
const seeded = { seed: 1, numRuns: 300 };

function changed(change) {
  const definition = JSON.parse(text);
  change(definition, definition.pages[0].steps);
  return definition;
}

describe('a bad definition gets a message that names the place and the mend', () => {
  test.each([
    [
      (_, steps) => Object.assign(steps[1], { traget: 'x' }),
      'pages[0].steps[1]: Unknown key "traget". Did you mean "target"?',
    ],
    [
      (_, steps) => Object.assign(steps[1], { do: 'clik' }),
      /pages\[0\].steps\[1\].do: "clik" is not one of .*Did you mean "click"/,
    ],
    [
      (_, steps) => Object.assign(steps[1], { target: { find: 'x', rows: 'y' } }),
      'pages[0].steps[1].target: Unknown key "rows". Did you mean "row"?',
    ],
    [(_, steps) => Object.assign(steps[3], { value: undefined }), 'pages[0].steps[3].value: This is required.'],
    [
      (_, steps) => Object.assign(steps[3], { value: '{{referense}}' }),
      /steps\[3\]: \{\{referense\}\}.*Did you mean "reference"/,
    ],
    [(_, steps) => Object.assign(steps[0], { url: 'https://{{customer}}.example.com/' }), 'cannot stand in the host'],
    [(_, steps) => Object.assign(steps[0], { url: 'javascript:alert(1)' }), 'is not a web address'],
    [(_, steps) => Object.assign(steps[0], { url: 'https://ada:pw@example.com/' }), 'Use an account'],
    [(_, steps) => steps.shift(), 'The first step must be a "navigate"'],
    [(_, steps) => steps.pop(), 'needs a "submit" step'],
    [(all) => Object.assign(all, { name: 'Add Order' }), /name: .*as in "add_order"/],
    [(all) => Object.assign(all, { name: 'wbt_add' }), 'belong to the built-in tools'],
    [(all) => Object.assign(all, { format: 2 }), 'format: This version reads'],
    [(all) => Object.assign(all, { wbt_type: 'getting_data' }), 'steps[8]: A getting_data WBT has no writes'],
    [(all) => Object.assign(all.inputs[0], { name: 'idempotency_key' }), 'is reserved'],
    [(all) => Object.assign(all.inputs[3], { default: 'many' }), 'inputs[3] (quantity): Its default does not fit'],
    [(all) => all.verify.pop(), 'without one it proves nothing'],
    [(all) => all.verify.push({ do: 'submit', target: 'Delete' }), 'verify[2]: Verify steps only read'],
  ])('%#', (change, message) => {
    expect(() => parseDefinition(changed(change))).toThrow(message);
  });

  test('promise 10: past 500 steps or 1 MB it is refused', () => {
    expect(() => parseDefinition(changed((_, steps) => steps.push(...Array(500).fill(steps[1]))))).toThrow(
      'at most 500 steps',
    );
    expect(() =>
      parseDefinition(changed((_, steps) => Object.assign(steps[3], { value: 'x'.repeat(2 ** 20) }))),
    ).toThrow('1 MB');
  });

  test('whatever stands in any place, it parses or is refused in our own words', () => {
    const keys = [
      'do',
      'target',
      'value',
      'url',
      'when',
      'expect',
      'id',
      'name',
      'type',
      'default',
      'pages',
      'origins',
    ];
    fc.assert(
      fc.property(fc.nat(14), fc.constantFrom(...keys), fc.jsonValue(), (index, key, value) => {
        try {
          parseDefinition(
            changed((all, steps) => Object.assign([all, ...all.inputs, ...steps][index], { [key]: value })),
          );
        } catch (error) {
          expect(error).toBeInstanceOf(WbtError);
        }
      }),
      seeded,
    );
  });
});

test('what is exported parses to the same definition', () => {
  const definition = parseDefinition(JSON.parse(text));
  expect(parseDefinition(asWritten(definition))).toEqual(definition);
});

describe('a definition file as people save it', () => {
  const accented = text.replace('Add an order', 'Café – “€” order');
  const windows1252 = Buffer.from(text.replace('Add an order', 'Café \x96 \x93\x80\x94 order'), 'latin1');

  test.each([
    ['with a byte order mark and CRLF', Buffer.from(`\ufeff${accented.replaceAll('\n', '\r\n')}`)],
    ['in UTF-16', Buffer.from(`\ufeff${accented}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${accented}`, 'utf16le').swap16()],
    ['in Windows-1252', windows1252],
    ['in a code fence', Buffer.from(['```json', accented, '```'].join('\n'))],
    ['with a comment and a trailing comma', Buffer.from(`// mine\n${accented.replace(/\]\s*\}\s*$/, '],}')}`)],
  ])('%s', (_name, bytes) => {
    expect(parseLenientJson(decodeText(bytes))).toEqual(JSON.parse(accented));
  });

  test('broken JSON and a repeated key are named by line', () => {
    expect(() => parseLenientJson('{\n "a": 1\n "b": 2 }')).toThrow('Line 3, column 2: a comma is missing.');
    expect(() => parseLenientJson('{\n "a": 1,\n "a": 2 }')).toThrow('Line 3, column 2: the key "a" stands twice');
  });
});

describe('{{…}}', () => {
  test('is replaced once, knows date parts, and can be escaped', () => {
    expect(render('{{a}} \\{{a}} {{ d.month }} {{constructor}}.', { a: '{{d}}', d: '2031-03-15' })).toBe(
      '{{d}} {{a}} 03 .',
    );
  });

  test('in an address, no value leaves its place', () => {
    fc.assert(
      fc.property(
        fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('..', '.', '%2e%2e', '//x', '\\x', '@x')),
        (value) => {
          const rendered = renderUrl('https://example.com/a/{{value}}/b?q={{value}}', { value });
          expect(rendered === undefined).toBe(value === '.' || value === '..');
          if (rendered === undefined) return;
          const { origin, pathname, searchParams } = new URL(rendered);
          expect([origin, pathname.split('/').map(decodeURIComponent), [...searchParams]]).toEqual([
            'https://example.com',
            ['', 'a', value, 'b'],
            [['q', value]],
          ]);
        },
      ),
      seeded,
    );
  });
});

describe('parameters', () => {
  const fit = (type, value, rest) => fitParameters([{ name: 'x', type, ...rest }], { x: value });

  test.each([
    ['number', '12', 12],
    ['number', '1.234,5', 1234.5],
    ['text', 7, '7'],
    ['text', '007', '007'],
    ['boolean', 'YES', true],
    ['boolean', 'unchecked', false],
    ['date', '15.3.2031', '2031-03-15'],
    ['time', '9:05', '09:05'],
    ['choices', 'a, b', ['a', 'b']],
  ])('a %s given as %j is %j', (type, value, expected) => {
    expect(fit(type, value)).toEqual({ values: { x: expected }, errors: [] });
  });

  test.each([
    ['number', '1,234', 'could be'],
    ['number', '12 apples', 'not a number'],
    ['date', '2031-02-30', 'not a date'],
    ['date', '03/04/2031', 'could be 2031-04-03 or 2031-03-04'],
    ['boolean', 'maybe', 'neither true nor false'],
    ['text', { a: 1 }, 'not a list or an object'],
    ['text', 'a\0b', 'NUL'],
    ['text', null, 'required'],
    ['choice', 'Opne', 'Did you mean "Open"?', { options: ['Open', 'Shut'] }],
  ])('a %s given as %j is refused', (type, value, message, rest = {}) => {
    expect(fit(type, value, rest).errors).toMatchObject([{ field: 'x', message: expect.stringContaining(message) }]);
  });
});
