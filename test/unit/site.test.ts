import { expect, test } from 'vitest';
import { siteOf } from '../../src/base/site.js';

test.each([
  ['https://example.com/orders', 'example.com'],
  ['https://api.eu.example.com:8443/', 'example.com'],
  ['https://shop.example.co.uk/', 'example.co.uk'],
  ['https://tracker.co.uk/', 'tracker.co.uk'],
  ['https://shop.herokuapp.com/', 'herokuapp.com'],
  ['https://shop-api.herokuapp.com/', 'herokuapp.com'],
  ['https://github.io/', 'github.io'],
  ['https://erp.office.internal/', 'office.internal'],
  ['https://my_app.example.com/', 'example.com'],
  ['https://www.bücher.de/', 'xn--bcher-kva.de'],
  ['http://10.0.0.1/', '10.0.0.1'],
  ['http://127.0.0.1:8000/', '127.0.0.1'],
  ['http://[::1]:8000/', '[::1]'],
  ['http://localhost:3000/', 'localhost'],
  ['http://api.shop.localhost:3000/', 'shop.localhost'],
  ['about:blank', ''],
  ['not an address', ''],
])('the site of %s is "%s"', (url, site) => {
  expect(siteOf(url)).toBe(site);
});
