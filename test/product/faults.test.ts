import { describe, expect, test } from 'vitest';
import { faultTrial, useFaultWorld } from '../support/fault-trial.js';

const world = await useFaultWorld();
const { wbt, ledger } = world;

describe('the fault matrix: no double write and no false success, though each call is sent again', () => {
  test.each([
    // The fault, whether the WBT reads back, the status and "written" in the end, and what the site saved.
    ['none', true, 'succeeded', 'yes', 1],
    ['background_404', false, 'succeeded', 'yes', 1],
    ['banner_but_not_saved', true, 'submit_error', 'maybe', 0],
    ['saved_then_500', true, 'succeeded', 'yes', 1],
    ['saved_then_500', false, 'submit_error', 'maybe', 1],
    ['not_saved_500', true, 'submit_error', 'maybe', 0],
    ['saved_then_drop', true, 'succeeded', 'yes', 1],
    ['saved_then_drop', false, 'unknown', 'maybe', 1],
    ['not_saved_drop', true, 'unknown', 'maybe', 0],
    ['saved_then_408', false, 'unknown', 'maybe', 1],
    ['saved_no_reply', true, 'succeeded', 'yes', 1],
    ['saved_no_reply', false, 'unknown', 'maybe', 1],
    ['leftover_banner', false, 'unknown', 'maybe', 0],
    ['login_expires', true, 'submit_error', 'maybe', 0],
    ['login_expires', false, 'unknown', 'maybe', 0],
    ['server killed before', true, 'succeeded', 'yes', 1],
    ['server killed during', true, 'succeeded', 'yes', 1],
    ['server killed after', false, 'unknown', 'maybe', 1],
    ['browser killed before', false, 'succeeded', 'yes', 1],
    ['browser killed during', false, 'unknown', 'maybe', 1],
    ['browser killed after', true, 'succeeded', 'yes', 1],
  ])('%s (read back: %s) ends %s, written %s', async (fault, verifies, status, written, saved) => {
    const trial = await faultTrial(world, { reference: `${fault} ${verifies}`, fault, verifies });
    expect(trial).toMatchObject({
      second: { status, written },
      saved,
      attempts: 1,
      isFalseSuccess: false,
      isFalseDenial: false,
    });
  });

  test('a read-back that finds two new records says so', async () => {
    const { first } = await faultTrial(world, { reference: 'twice', fault: 'saved_twice' });
    expect(first).toMatchObject({ status: 'succeeded', message: expect.stringContaining('2 new records') });
  });

  test('verify steps that need the page after the write cannot count before, and so do not show that the record is new', async () => {
    const verify = [{ do: 'check', target: { row: '{{reference}}' } }];
    const result = await wbt.tryOut(ledger.definition('in_place', { verify }), { reference: 'in place' });
    expect(result).toMatchObject({ status: 'succeeded', verified: 'confirmation' });
  });

  test('a page that refuses what the site has saved is overruled by the read-back', async () => {
    const marked =
      '<form><label>Reference <input name="reference" value="overruled"></label><p><label>Amount <input name="amount" value="5"></label><i class="error">Unusual</i></p></form>';
    ledger.faults.set('overruled', ({ save }) => save() ?? marked);
    expect(await world.agent.call('verified', { reference: 'overruled' })).toMatchObject({
      status: 'succeeded',
      written: 'yes',
      verified: 'read_back',
    });
  });

  test('an older record settles nothing', async () => {
    ledger.entries.push({ reference: 'older', amount: '5' });
    const { second } = await faultTrial(world, { reference: 'older', fault: 'not_saved_drop' });
    expect(second).toMatchObject({
      status: 'unknown',
      message: expect.stringContaining('passed before the write too'),
    });
  });
});
