import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { originOf, reachOf, reachOfAddress } from '../../src/base/origin.js';
import { asLiteral, render, renderSelector } from '../../src/definition/template.js';

const seeded = { seed: 1, numRuns: 300 };

describe('{{…}}', () => {
  const text = fc.string({ unit: fc.constantFrom('{{', '}}', '{{a}}', '{{b}}', 'a', ' ', '$&', '$1', '"', ']', 'é') });

  test('a value comes out as it went in, whatever it holds', () => {
    fc.assert(
      fc.property(text, text, (a, b) => void expect(render('<{{a}}|{{ b }}>', { a, b })).toBe(`<${a}|${b}>`)),
      seeded,
    );
  });

  test('a text that was made literal stays as it is', () => {
    fc.assert(
      fc.property(text, (given) => void expect(render(asLiteral(given), { a: 'A', b: 'B' })).toBe(given)),
      seeded,
    );
  });

  test('in a selector, a value is only letters and escapes', () => {
    fc.assert(
      fc.property(fc.oneof(text, fc.string({ unit: 'grapheme' })), (a) => {
        const rendered = renderSelector('{{a}}', { a });
        expect(rendered).toMatch(/^([a-zA-Z_]|\\[\da-f]+ )*$/);
        expect(rendered.replace(/\\([\da-f]+) /g, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)))).toBe(a);
      }),
      seeded,
    );
  });
});

describe('the origin rule, on addresses that are only judged and never visited', () => {
  const SERVER_PORT = 4000;
  const byte = fc.nat(255);
  const within = (...parts: (number | fc.Arbitrary<number>)[]): fc.Arbitrary<number[]> =>
    fc.tuple(...parts.map((part) => (typeof part === 'number' ? fc.constant(part) : part)));
  const loopback = within(127, byte, byte, byte);
  const linkLocal = within(169, 254, byte, byte);
  const inside = fc.oneof(
    within(10, byte, byte, byte),
    within(172, fc.integer({ min: 16, max: 31 }), byte, byte),
    within(192, 168, byte, byte),
  );
  const outside = within(fc.integer({ min: 11, max: 99 }), byte, byte, byte);
  const otherPort = fc.integer({ min: SERVER_PORT + 1, max: 65_535 });

  function spellingsOf(bytes: number[]): string[] {
    const whole = bytes.reduce((sum, part) => sum * 256 + part, 0);
    const octal = bytes.map((part) => `0${part.toString(8)}`).join('.');
    return [
      bytes.join('.'),
      `${bytes.join('.')}.`,
      String(whole),
      `0x${whole.toString(16)}`,
      octal,
      `[::ffff:${bytes.join('.')}]`,
    ];
  }

  test.each([
    ['link-local', 'forbidden', linkLocal, otherPort],
    ["loopback at the server's port", 'forbidden', loopback, fc.constant(SERVER_PORT)],
    ['loopback at another port', 'private', loopback, otherPort],
    ['of a private network', 'private', inside, fc.constant(SERVER_PORT)],
    ['of the internet', 'public', outside, fc.constant(SERVER_PORT)],
  ])('one that is %s is %s, however it is spelt', async (_kind, reach, addresses, ports) => {
    await fc.assert(
      fc.asyncProperty(addresses, ports, async (bytes, port) => {
        for (const host of spellingsOf(bytes)) {
          const origin = originOf(`http://site.example@${host}:${port}/path`);
          expect(await reachOf(origin, SERVER_PORT, async (address) => [address]), host).toBe(reach);
        }
      }),
      { ...seeded, numRuns: 50 },
    );
  });

  test('a name is as strict as the strictest of its addresses', async () => {
    const addresses = fc.oneof(loopback, linkLocal, inside, outside).map((bytes) => bytes.join('.'));
    await fc.assert(
      fc.asyncProperty(fc.array(addresses, { minLength: 1, maxLength: 4 }), async (found) => {
        const each = found.map((address) => reachOfAddress(address, 443, SERVER_PORT));
        const strictest = ['forbidden', 'private', 'public'].find((reach) => each.includes(reach));
        expect(await reachOf('https://site.example', SERVER_PORT, async () => found)).toBe(strictest);
      }),
      seeded,
    );
  });
});
