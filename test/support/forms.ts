import { expect } from 'vitest';
import { definitionOf, navigate, submit } from './fixtures.js';
import { page } from './site.js';

export const form = (fields, after = '', button = '<button>Save</button>') =>
  `<h1>Office</h1><form method="post">${fields}<p>${button}</p></form>${after}`;
export const js = (code) =>
  `<script>{const $=(s,r=document)=>r.querySelector(s),$$=(s,r=document)=>[...r.querySelectorAll(s)];${code}}</script>`;
export const box = (label, name, more = '') => `<p><label>${label} <input name="${name}" ${more}></label></p>`;
export const opts = (...names) => names.map((name) => `<option>${name}</option>`).join('');
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
export const text = (...names) => ({ inputs: names.map((name) => ({ name, type: 'text' })) });
export const SAVE = submit('Save');

export function choresOn(wbt, site) {
  /** Publishes a chore once; `run` may change the page first. */
  async function chore(html, steps, rest, options) {
    const served = site.serve(html, undefined, options);
    await wbt.import(definitionOf('chore', [navigate(served.url), ...steps], rest));
    return async (parameters = {}, changed) => {
      if (changed) site.routes[`GET ${served.path}`] = page(changed, options);
      const earlier = served.sent().length;
      const result = await wbt.run('chore', parameters);
      return { ...result, sent: served.sent().slice(earlier) };
    };
  }
  const once = async (html, steps, rest, parameters, options) =>
    (await chore(html, [...steps, SAVE], rest, options))(parameters);
  return { chore, once };
}

export const got = (result, fields) =>
  expect({ status: result.status, sent: result.sent }, result.message).toEqual({ status: 'succeeded', sent: [fields] });
export const stopped = (result) =>
  expect({ ok: result.status === 'succeeded', sent: result.sent }, result.message).toEqual({ ok: false, sent: [] });
export const broken = (result, words) =>
  expect(result).toMatchObject({ status: 'broken', sent: [], message: expect.stringContaining(words) });
