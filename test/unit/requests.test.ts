import { describe, expect, test } from 'vitest';
import { answerOf, answersFrame, complaintIn } from '../../src/decide/answer.js';
import { encodingsIn, objectionTo } from '../../src/decide/meant-values.js';
import { operationOf } from '../../src/decide/operation.js';
import { kindOf, passageOf } from '../../src/decide/request-kind.js';
import { textsCarried } from '../../src/decide/request-parts.js';
import { kindShown } from '../../src/decide/undeclared.js';

function request(line, data = '', rest = {}) {
  const [method, path] = line.split(' ');
  const body = typeof data === 'string' ? data : JSON.stringify(data);
  return { channel: method === 'SEND' ? 'socket' : 'script', method, url: `https://shop.test${path}`, body, ...rest };
}

test.each([
  [request('POST /orders/41/lines'), 'POST /orders/*/lines'],
  [request('PUT /wiki/Red_Bicycle'), 'PUT /wiki/*'],
  [request('POST /rpc', { id: 3, method: 'model.party.write', params: [] }), 'POST /rpc model.party.write'],
  [request('POST /ajax.php', 'action=inline-save&title=x'), 'POST /ajax.php inline-save'],
  [request('POST /?_task=mail&_action=send'), 'POST / mail send'],
  [request('POST /gql', { query: 'mutation ($a: ID) { closeOrder(id: $a) { id } }' }), 'POST /gql closeOrder'],
  [request('POST /soap', '<a/>', { action: 'AddItem' }), 'POST /soap AddItem'],
  [request('SEND /live', '42["rename",{"to":"x"}]'), 'SEND /live rename'],
  [request('SEND /live', { type: 'move', card: 7 }), 'SEND /live move'],
])('the operation of %j', (sent, name) => {
  expect(operationOf(sent, ['Red bicycle']).name).toBe(name);
});

test.each([
  ['a GraphQL query', request('POST /gql', { query: '{ orders { id } }' }), {}, 'read'],
  ['a usage report', request('POST /v1/telemetry', { e: 'click' }), {}, 'read'],
  ["a socket's ping", request('SEND /live', '2'), {}, 'read'],
  ['what a page sends as it loads', request('PUT /seen'), { act: 'none' }, 'likely_read'],
  ['a poll', request('POST /x'), { isHabitual: true }, 'likely_read'],
  ['a search by its name', request('POST /rpc', { method: 'party.search_read' }), { carries: 'value' }, 'likely_read'],
  ['a search by its box', request('POST /x'), { carries: 'search' }, 'likely_read'],
  ['a check of a field', request('POST /validate'), { carries: 'value' }, 'likely_read'],
  ['a new token', request('POST /oauth/token'), {}, 'likely_read'],
  ['a pager', request('POST /grid', { offset: 50 }), { act: 'paging' }, 'likely_read'],
  ["another site's counter", request('POST /x'), { isForeign: true }, 'likely_read'],
  ['an upload', request('PUT /blob'), { act: 'uploading' }, 'preparation'],
  ['a draft that has been learnt', request('POST /x'), { learnt: 'preparation', carries: 'value' }, 'preparation'],
  ['a form', request('POST /search', '', { channel: 'document' }), {}, 'write'],
  ['a DELETE', request('DELETE /orders/3'), {}, 'write'],
  ['a mutation', request('POST /gql', { query: 'query A { a } mutation B { b }' }), {}, 'write'],
  ['a saved search', request('POST /search/save'), { carries: 'search' }, 'write'],
  ["a wizard's Next", request('POST /checkout', { cart: 3 }), { act: 'paging' }, 'unclear'],
  ['a button called Validate', request('POST /rpc', { method: 'button_validate' }), {}, 'unclear'],
  ['marking a message as read', request('POST /messages/3/read'), {}, 'unclear'],
  ['a new entry in a log', request('POST /logs'), { carries: 'value' }, 'unclear'],
  ['a beacon with a value', request('POST /x', '', { channel: 'beacon' }), { carries: 'value' }, 'unclear'],
  ['a value that goes where a poll does', request('POST /x'), { isHabitual: true, carries: 'value' }, 'unclear'],
  ['a link with a token', request('GET /trash?_nonce=5f3a9c1e77', '', { channel: 'document' }), {}, 'unclear'],
])('%s is sorted', (_what, sent, circumstances, kind) => {
  expect(kindOf(sent, operationOf(sent), { act: 'pressing', ...circumstances })).toBe(kind);
});

test.each([
  ['writing', ['go', 'go', 'record', 'record']],
  ['reading', ['go', 'go', 'go', 'stop']],
  ['teaching', ['go', 'go', 'stop', 'stop']],
  ['holding', ['go', 'stop', 'stop', 'stop']],
])('what the gate of %s does with a read, a preparation, an unclear request and a write', (gate, passages) => {
  expect(['read', 'preparation', 'unclear', 'write'].map((kind) => passageOf(gate, kind))).toEqual(passages);
});

test.each([
  ['a form', 'name=Z%C3%BCrich+Nord', 'Zürich Nord', true],
  ['JSON inside a form', `data=${encodeURIComponent('{"a":"Z\\u00fcrich"}')}`, 'Zürich', true],
  ['parts', '--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nZürich\r\n--x--\r\n', 'Zürich', true],
  ['markup', { html: '<p>Fish &amp; <b>chips</b></p>' }, 'Fish & chips', true],
  ['cents', { amount: 1250 }, '12.50', true],
  ['a figure inside another', { id: 91250 }, '125', false],
])('a value is found in %s', (_what, body, text, isFound) => {
  expect(textsCarried(request('POST /x', body), [text])).toEqual(isFound ? [text] : []);
});

test.each([
  [{ status: 201 }, 'accepted'],
  [{ body: '{"id": 3, "errors": []}' }, 'accepted'],
  [{ body: '{"error": null, "result": 3}' }, 'accepted'],
  [{ body: '{"data": {"add": {"item": {"id": 1}, "userErrors": []}}}' }, 'accepted'],
  [{ status: 303, location: '/orders' }, 'redirected'],
  [{ status: 302, location: '/users/sign_in' }, 'mixed'],
  [{ status: 422 }, 'invalid'],
  [{ body: '{"success": false, "message": "Too long"}' }, 'invalid'],
  [{ body: '{"id": 7, "error": ["UserError", ["Too long"]]}' }, 'invalid'],
  [{ body: '{"data": {"add": {"item": null, "userErrors": [{"message": "Too long"}]}}}' }, 'invalid'],
  [{ body: '{"data": {"add": null}, "errors": [{"message": "Too long", "path": ["add"]}]}' }, 'invalid'],
  [{ body: '{"data": {"add": null}, "errors": [{"message": "No owner", "path": ["add", "owner"]}]}' }, 'mixed'],
  [{ body: '{"data": {"id": 1}, "errors": [{"message": "No mail sent"}]}' }, 'mixed'],
  [{ body: '[{"result": 1}, {"error": "Too long"}]' }, 'mixed'],
  [{ body: '{"errors": [{"message": "Upstream timed out"}]}' }, 'failed'],
  [{ status: 403 }, 'refused'],
  [{ status: 403, isAfterRedirect: true }, 'failed'],
  [{ status: 409 }, 'failed'],
  [{ status: 504 }, 'failed'],
  [{ status: 408 }, 'broken'],
  [undefined, 'pending'],
])('the answer %j is %s', (reply, answer) => {
  expect(answerOf(reply, 'script')).toBe(answer);
});

test("an answer's complaint is its words, without its trace", () => {
  const body = JSON.stringify({ errors: [{ message: 'Name is taken', extensions: { detail: 'at line 3' } }] });
  expect(complaintIn({ body })).toBe('Name is taken');
});

test.each([
  ['{"id":4,"title":"Oil"}', '{"id":4}', true],
  ['{"id":4,"title":"Oil"}', '{"id":5,"ok":true}', false],
  ['{"title":"Oil hinges"}', '{"ok":false}', true],
  ['{"title":"Oil hinges"}', '{"note":{"title":"Oil hinges"}}', true],
  ['{"title":"Oil hinges"}', '{"online":12}', false],
  ['421["add",{}]', '431[{}]', true],
])('the frame %s is answered by %s: %s', (sent, received, isAnswer) => {
  expect(answersFrame(sent, received)).toBe(isAnswer);
});

describe('a held request is compared with what was meant', () => {
  const box = (label, text, original = '') => ({ key: label, label, text, box: { original, identity: '' } });
  const parameter = (text) => ({ key: '{{order}}', label: 'order', text });
  const isStopped = ([meantBefore, acceptedBody], [meant, body], [pathBefore, path] = ['/x', '/x']) => {
    const encodings = encodingsIn(request(`POST ${pathBefore}`, acceptedBody), 'save', [meantBefore]);
    return objectionTo(request(`POST ${path}`, body), 'save', [meant], encodings) !== undefined;
  };

  test.each([
    [
      'a decimal mark that is lost',
      [box('Kilos', '2.5'), { kilos: 2.5 }],
      [box('Kilos', '1.125'), { kilos: 1125 }],
      true,
    ],
    ['a decimal comma', [box('Kilos', '2.5'), 'kilos=2,5'], [box('Kilos', '1.125'), 'kilos=1,125'], false],
    ['cents', [box('Price', '12.5'), { price: 1250 }], [box('Price', '7'), { price: 700 }], false],
    ['cents that are not', [box('Price', '12.5'), { price: 1250 }], [box('Price', '7'), { price: 7 }], true],
    [
      'a date in UTC',
      [box('Day', '2031-01-15'), { d: '2031-01-15' }],
      [box('Day', '2031-07-01'), { d: '2031-06-30' }],
      false,
    ],
    ['an emptied text', [box('Name', 'Oil'), { n: 'Oil' }], [box('Name', 'Wax'), { n: '' }], true],
    ['a text as a slug', [box('Name', 'oil'), { n: 'oil' }], [box('Name', 'Bees Wax'), { n: 'bees-wax' }], false],
    ['the old text', [box('Name', ''), {}], [box('Name', 'Wax', 'Oil'), { n: 'Oil' }], true],
    [
      'the old text beside the new',
      [box('Name', ''), {}],
      [box('Name', 'Wax', 'Oil'), { from: 'Oil', to: 'Wax' }],
      false,
    ],
    ['an old figure by chance', [box('Count', ''), {}], [box('Count', '3', '1'), { page: 1, c: 'three' }], false],
    ['the old figure', [box('Count', ''), {}], [box('Count', '3', '1'), { count: 1 }], true],
  ])('%s', (_what, before, now, expected) => {
    expect(isStopped(before, now)).toBe(expected);
  });

  test.each([
    ['/orders/13/ship', false],
    ['/orders/12/ship', true],
  ])('order 13 is meant, and the address is %s', (path, expected) => {
    expect(isStopped([parameter('41'), {}], [parameter('13'), {}], ['/orders/41/ship', path])).toBe(expected);
  });

  test('a body that cannot be read stops nothing', () => {
    const unread = { ...request('POST /x'), body: undefined };
    expect(objectionTo(unread, 'save', [box('Name', 'Wax', 'Oil')], [])).toBeUndefined();
  });
});

test.each([
  ['a form that is redrawn', 'POST /form', '<div>'.repeat(30), ['Oil'], 'preparation'],
  ['a draft', 'POST /drafts', '{"ok":true}', ['Oil'], 'preparation'],
  ['a save whose value is sent again', 'POST /form', '{"ok":true}', ['Oil'], undefined],
  ['a save whose value is not', 'POST /lines', '{"lines":["Oil"]}', [], undefined],
  ['a lookup of a tool that gets data', 'POST /lines', '{"lines":["Oil"]}', undefined, 'read'],
])('a run that succeeded shows what %s is', (_what, line, body, sentAgain, kind) => {
  const sent = { ...request(line, { name: 'Oil' }), reply: { status: 200, body } };
  const sorted = { request: sent, operation: operationOf(sent), kind: 'unclear', act: 'typing', carried: ['Oil'] };
  expect(kindShown(sorted, sentAgain && [{ request: request('POST /save'), carried: sentAgain }])).toBe(kind);
});

test.each([
  ['the empty form', { party: '', day: '', terms: 1, currency: 2, company: 3 }, 'preparation'],
  ['something else', { article: 7, count: 1, company: 3 }, undefined],
])('a click that sends %s before the write', (_what, body, kind) => {
  const sent = { ...request('POST /defaults', body), reply: { status: 200, body: '{"lines":[]}' } };
  const write = request('POST /save', { party: 4, day: '', terms: 1, currency: 2, company: 3, note: 'Oil' });
  const sorted = { request: sent, operation: operationOf(sent), kind: 'unclear', act: 'pressing', carried: [] };
  expect(kindShown(sorted, [{ request: write, carried: ['Oil'] }])).toBe(kind);
});
