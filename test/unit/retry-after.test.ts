import { expect, test } from 'vitest';
import { waitAskedBy } from '../../dist/decide/retry-after.js';

const NOW = Date.parse('2031-11-06T08:49:00Z');

test.each([
  ['GET', 429, { 'retry-after': '20' }, 20],
  ['POST', 503, { 'retry-after': ' 120 ' }, 120],
  ['GET', 429, { 'retry-after': '20, 20' }, 20],
  ['GET', 429, { 'retry-after': '1.5' }, 1.5],
  ['GET', 429, { 'retry-after': '0' }, 1],
  ['GET', 429, { 'retry-after': '99999999999999999999' }, 86_400],
  ['GET', 429, { 'retry-after': 'Thu, 06 Nov 2031 08:49:37 GMT' }, 37],
  ['GET', 429, { 'retry-after': 'Thursday, 06-Nov-31 08:49:37 GMT' }, 37],
  ['GET', 429, { 'retry-after': 'Thu Nov  6 08:49:37 2031' }, 37],
  ['GET', 429, { 'retry-after': 'Thu, 06 Nov 2031 07:00:30 GMT', date: 'Thu, 06 Nov 2031 07:00:00 GMT' }, 30],
  ['GET', 429, { 'retry-after': 'Thu, 06 Nov 2031 08:00:00 GMT' }, 1],
  ['POST', 429, {}, 15],
  ['POST', 429, { 'retry-after': '-5' }, 15],
  ['GET', 429, { 'retry-after': 'soon' }, undefined],
  ['POST', 503, {}, undefined],
  ['GET', 200, { 'retry-after': '20' }, undefined],
  ['POST', 500, { 'retry-after': '20' }, undefined],
])('%s answered %i with %j asks for %s seconds', (method, status, headers, seconds) => {
  expect(waitAskedBy({ method, status, headers }, NOW)).toBe(seconds && seconds * 1000);
});
