import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, inject, test } from 'vitest';
import { definitionOf, fill, navigate, useSite, useWbt } from '../support/fixtures.js';
import { SAVE } from '../support/forms.js';
import { startSite } from '../support/site.js';
import { eventually } from '../support/wbt.js';

const wbt = useWbt();
const site = await useSite(startSite());
const numRuns = inject('isInFull') ? 100 : 6;
const seed = Number(process.env.SEED ?? 1);

const FORM = `<form method="post" enctype="multipart/form-data"><label>Note <input name="note"></label>
  <label>Scan <input type="file" name="scan"></label><button>Save</button></form>`;
const INPUTS = [
  { name: 'note', type: 'text' },
  { name: 'scan', type: 'file' },
];
const often = (weight, ...names) => ({ weight, arbitrary: fc.constantFrom(...names) });
const moves = fc.oneof(
  often(5, 'ask'),
  often(5, 'approve', 'edit'),
  often(2, 'rewrite'),
  often(3, 'revoke', 'mode', 'remove'),
);
const stories = fc.record({
  mode: fc.constantFrom('supervised', 'autonomous'),
  turns: fc.array(fc.tuple(moves, fc.constantFrom(0, 0, 100, 400)), { minLength: 6, maxLength: 12 }),
});

/** One client and one tool, and the owner's own account of what may be sent. */
class Story {
  asks = [];
  content = 0;
  isOpen = true;

  constructor(name, mode, agent) {
    Object.assign(this, { name, currentMode: mode, agent });
    this.rewrite();
  }

  async runs() {
    return (await wbt.operate('runs', { q: this.name })).runs.filter((run) => run.wbt === this.name);
  }

  rewrite() {
    this.content += 1;
    this.scan = wbt.file(`${this.name}.txt`, String(this.content));
  }

  async ask() {
    const note = `n${this.asks.length}`;
    const known = new Set((await this.runs()).map(({ run_id }) => run_id));
    const call = this.agent
      .call('wbt_executor', { wbt: this.name, parameters: { note, scan: this.scan } })
      .catch(() => undefined);
    if (!this.isOpen) return call;
    const { run_id } = await eventually(async () => (await this.runs()).find((run) => !known.has(run.run_id)));
    this.asks.push({
      run_id,
      note,
      scan: `${this.name}.txt: ${this.content}`,
      isAllowed: this.currentMode === 'autonomous',
    });
  }

  async approve(note) {
    const request = (await wbt.requests()).find((one) => one.wbt === this.name);
    if (!request) return;
    await wbt.approve(request, note && { note });
    const ask = this.asks.find(({ run_id }) => run_id === request.run_id);
    Object.assign(ask, { note: note ?? request.parameters.note, isAllowed: this.isOpen, isApproved: true });
  }

  edit() {
    return this.approve(`edited${this.asks.filter(({ isApproved }) => isApproved).length}`);
  }

  /** Only a write that had begun before the owner's word may still arrive. */
  async forbid(operation, args, isForbidden) {
    await wbt.operate(operation, args);
    const runs = await this.runs();
    for (const ask of this.asks.filter(isForbidden))
      ask.isAllowed &&= runs.find(({ run_id }) => run_id === ask.run_id).written !== 'no';
  }

  async end(operation, args) {
    if (this.isOpen) await this.forbid(operation, args, () => true);
    this.isOpen = false;
  }

  revoke() {
    return this.end('token_revoke', { name: this.name });
  }

  remove() {
    return this.end('remove', { wbt: this.name });
  }

  async mode() {
    if (!this.isOpen) return;
    this.currentMode = this.currentMode === 'supervised' ? 'autonomous' : 'supervised';
    const isForbidden = ({ isApproved }) => this.currentMode === 'supervised' && !isApproved;
    await this.forbid('mode', { wbt: this.name, wbt_automation_mode: this.currentMode }, isForbidden);
  }
}

test(`${numRuns} random stories, from seed ${seed}`, { timeout: numRuns * 60_000 }, async () => {
  await wbt.configure('upload_folders', [wbt.folder]);
  const counts = { asked: 0, sent: 0 };
  for (const [index, { mode, turns }] of fc.sample(stories, { seed, numRuns, unbiased: true }).entries()) {
    const name = `story_${index}`;
    const served = site.serve(FORM);
    const steps = [navigate(served.url), fill('Note', '{{note}}'), fill('Scan', '{{scan}}'), SAVE];
    await wbt.import(definitionOf(name, steps, { inputs: INPUTS, wbt_automation_mode: mode }));
    const story = new Story(name, mode, await wbt.httpAgent(name));
    for (const [move, pause] of [['ask', 0], ...turns]) {
      await story[move]();
      await setTimeout(pause);
    }
    await eventually(async () => (await story.runs()).every(({ status }) => !['queued', 'running'].includes(status)));
    const allowed = story.asks.filter(({ isAllowed }) => isAllowed).map(({ note, scan }) => ({ note, scan }));
    const byNote = (first, second) => first.note.localeCompare(second.note);
    expect(served.sent().sort(byNote), JSON.stringify({ mode, turns })).toEqual(allowed.sort(byNote));
    counts.asked += story.asks.length;
    counts.sent += allowed.length;
    await wbt.closeClients();
  }
  console.log(counts);
  expect(counts.sent).toBeGreaterThan(0);
});
