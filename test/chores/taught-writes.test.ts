import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launcher } from '../apps/real-app.js';
import { collect, definitionOf, navigate, useWbt } from '../support/fixtures.js';
import { WRITES } from './writes.js';

const wbt = useWbt({ settings: { step_seconds: 10 } });
const file = (name, content) => wbt.file(name, content);
const table = [];
let agent;

beforeAll(async () => {
  await wbt.configure('upload_folders', [wbt.folder]);
  agent = await wbt.agent();
});
afterAll(() => console.table(table));

/** Adds a step as a teacher would, who says of a request that is asked about that it saves nothing. Gives the questions. */
async function add(step, inputs) {
  try {
    await agent.teach('add_steps', { inputs, steps: [step] });
    return 0;
  } catch (error) {
    if (!error.message.includes('sends_something') || step.do === 'submit') throw error;
    console.log(/\(.*?\), which was stopped/.exec(error.message)?.[0]);
    await agent.teach('add_steps', { inputs, steps: [{ ...step, writes: false }] });
    return 1;
  }
}

function typeOf(example) {
  if (typeof example !== 'string') return Array.isArray(example) ? 'choices' : typeof example;
  return /^\d{4}-\d\d-\d\d$/.test(example) ? 'date' : 'text';
}

async function teach(name, account, { url, steps, examples, optional }) {
  const chore = { description: 'A chore.', wbt_type: 'submitting_form', wbt_automation_mode: 'autonomous' };
  const inputs = Object.entries(examples).map(([input, example]) => ({
    name: input,
    type: input === 'file' ? 'file' : typeOf(example),
    required: input !== optional,
    example,
  }));
  await agent.teach('start', { ...chore, name, url, account });
  let questions = 0;
  for (const step of steps) questions += await add(step, inputs);
  await agent.teach('publish');
  return questions;
}

describe.each(Object.entries(WRITES))('%s', (app, { signIn, chores, otherSkins = [] }) => {
  const launch = launcher(app);
  const account = signIn && app;
  let site;

  beforeAll(async () => {
    site = launch('up');
    if (account) await wbt.addAccount(account, signIn(site));
  });
  afterAll(() => launch('down'));

  /** Each call of what this gives has the records that have come since the last. */
  function watching(records) {
    let known = records(launch('state'));
    return () => {
      const before = known.map((one) => JSON.stringify(one));
      known = records(launch('state'));
      return known.filter((one) => !before.includes(JSON.stringify(one)));
    };
  }

  test.each(Object.keys(chores('', file)))('%s is taught, and then runs with no question', async (name) => {
    const chore = chores(site.url, file)[name];
    const { examples, values, refusal, records, record } = chore;
    const newRecords = watching(records);
    const questions = await teach(name, account, chore);
    expect(newRecords()).toMatchObject([record(examples)]);
    const key = { idempotency_key: name };
    if (refusal) {
      const refused = await wbt.run(name, { ...values, ...refusal.values }, key);
      expect(refused, refused.message).toMatchObject({ status: 'validation_error', written: 'no' });
      expect(refused.message).toMatch(refusal.words);
    }
    const { status, verified, message } = await wbt.run(name, values, key);
    table.push({
      app,
      chore: name,
      questions,
      refusal: Boolean(refusal),
      status,
      verified,
      message: message.slice(0, 70),
    });
    expect([status, newRecords()], message).toMatchObject(['succeeded', [record(values)]]);
  });

  test.each(otherSkins)('the mail that was taught on one skin is sent on %s', async (skin) => {
    const { values, records, record } = chores(launch('up', skin).url, file).send_mail;
    const given = { ...values, subject: `Sent on ${skin}`, file: undefined };
    const { status, message } = await wbt.run('send_mail', given);
    expect([status, records(launch('state'))], message).toMatchObject(['succeeded', [record(given)]]);
  });

  test.each(app === 'tryton' ? ['search', 'change'] : [])(
    'its %s chore is right 20 times of 20',
    async (kind) => {
      const { url, steps, records } = chores(site.url).change_party;
      const searching = [navigate(url), ...steps.slice(0, 2), collect('rows', 'Name', { as: 'table' })];
      if (kind === 'search')
        await wbt.import(definitionOf('find_party', searching, { account, inputs: [{ name: 'party', type: 'text' }] }));
      for (let number = 11; number <= 30; number += 1) {
        const [name, city] = [`Kunde 0${number}`, `Ort ${number}`];
        const result = await (kind === 'search'
          ? wbt.run('find_party', { party: name })
          : wbt.run('change_party', { party: name, city }));
        const rows =
          kind === 'search' ? result.data?.rows : records(launch('state')).filter((party) => party.city === city);
        expect([result.status, rows], result.message).toMatchObject([
          'succeeded',
          [kind === 'search' ? { Name: name } : { name }],
        ]);
      }
    },
    900_000,
  );
});
