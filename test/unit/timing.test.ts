import { describe, expect, test } from 'vitest';
import { readTiming, timeInWords } from '../../src/runs/schedules/cron.js';
import { parametersAt } from '../../src/runs/schedules/relative-dates.js';
import { comingFirings, dueAt, type Standing } from '../../src/runs/schedules/timing.js';
import { DAY_MS, MINUTE_MS } from '../../src/runs/schedules/wall-clock.js';

function standing(cron: string, since: string, rest: Partial<Standing> = {}): Standing {
  const start = new Date(since);
  return { cron, time_zone: 'Europe/Berlin', if_missed: 'skip', active_since: start, decided_until: start, ...rest };
}

/** The times that are run by a scheduler that looks at the clock every so often. */
function lived(schedule: Standing, days: number, stepMinutes = 5): Date[] {
  const start = schedule.active_since.getTime();
  const runs: Date[] = [];
  let { decided_until } = schedule;
  for (let now = start; now < start + days * DAY_MS; now += stepMinutes * MINUTE_MS) {
    const due = dueAt({ ...schedule, decided_until }, new Date(now));
    expect(due?.missed).toBeUndefined();
    if (due?.run) runs.push(due.run);
    decided_until = due?.until ?? decided_until;
  }
  return runs;
}

describe('daylight saving', () => {
  test.each([
    ['Europe/Berlin', '30 2 * * *', '2031-03-28T12:00Z', ['03-29 02:30', '03-30 03:00', '03-31 02:30']],
    ['Europe/Berlin', '30 2 * * *', '2031-10-24T12:00Z', ['10-25 02:30', '10-26 02:30', '10-27 02:30']],
    ['America/New_York', '30 1 * * *', '2031-10-31T12:00Z', ['11-01 01:30', '11-02 01:30', '11-03 01:30']],
    ['America/Santiago', '0 0 * * *', '2031-09-05T12:00Z', ['09-06 00:00', '09-07 01:00', '09-08 00:00']],
    ['America/Santiago', '30 23 * * *', '2031-04-04T12:00Z', ['04-04 23:30', '04-05 23:30', '04-06 23:30']],
    ['Australia/Lord_Howe', '45 1 * * *', '2031-04-04T02:00Z', ['04-05 01:45', '04-06 01:45', '04-07 01:45']],
    ['Australia/Lord_Howe', '15 2 * * *', '2031-10-03T02:00Z', ['10-04 02:15', '10-05 02:30', '10-06 02:15']],
  ])('in %s, "%s" fires once on each day after %s', (time_zone, cron, since, expected) => {
    const runs = lived(standing(cron, since, { time_zone }), 3);
    expect(runs.map((time) => timeInWords(time, time_zone).slice(9))).toEqual(expected);
  });

  test.each(['2031-03-29T12:10Z', '2031-10-25T12:10Z'])('an hourly one keeps its pace after %s', (since) => {
    const times = lived(standing('0 * * * *', since), 1).map((time) => time.getTime());
    expect(times).toEqual(Array.from({ length: 24 }, (_, hour) => Date.parse(since) + (50 + hour * 60) * MINUTE_MS));
  });

  test('several times of day in the repeated hour fire once each', () => {
    const runs = lived(standing('0,30 2 * * *', '2031-10-25T12:00Z'), 1);
    expect(runs.map((time) => time.toISOString().slice(11, 16))).toEqual(['00:00', '00:30']);
  });

  test('several times of day in the hour that is left out fire as one, when it is over', () => {
    expect(lived(standing('0,30 2 * * *', '2031-03-29T12:00Z'), 1)).toEqual([new Date('2031-03-30T01:00Z')]);
  });

  test('waking in the repeated hour does not bring the first pass again', () => {
    const schedule = standing('30 2 * * *', '2031-10-25T12:00Z', { if_missed: 'run' });
    const first = new Date('2031-10-26T00:30Z');
    expect(dueAt(schedule, new Date('2031-10-26T01:31Z'))).toEqual({ run: first, until: first });
    expect(dueAt({ ...schedule, decided_until: first }, new Date('2031-10-26T01:31Z'))).toBeUndefined();
  });
});

describe('a missed firing', () => {
  const daily = standing('0 9 * * *', '2031-01-01T00:00Z', { time_zone: 'UTC' });
  const nine = (day: number): Date => new Date(Date.UTC(2031, 0, day, 9));

  test('is one that is over five minutes late', () => {
    expect(dueAt(daily, new Date('2031-01-01T08:59:59Z'))).toBeUndefined();
    expect(dueAt(daily, new Date('2031-01-01T09:05Z'))).toEqual({ run: nine(1), until: nine(1) });
    expect(dueAt(daily, new Date('2031-01-01T09:06Z'))).toEqual({
      missed: { last: nine(1), count: 1 },
      until: nine(1),
    });
  });

  test('is run late on request, and only the latest', () => {
    const due = dueAt({ ...daily, if_missed: 'run' }, new Date('2031-01-04T15:00Z'));
    expect(due).toEqual({ run: nine(4), missed: { last: nine(3), count: 3 }, until: nine(4) });
  });

  test('is found after a year of minutes, without walking through them', () => {
    expect(dueAt(standing('* * * * *', '2031-01-01T00:00Z'), new Date('2032-01-01T00:00:30Z'))).toMatchObject({
      run: new Date('2032-01-01T00:00Z'),
      missed: { last: new Date('2031-12-31T23:59Z'), count: 1000 },
    });
  });

  test('a clock that is set back repeats nothing, and one that was far ahead stalls nothing', () => {
    expect(dueAt({ ...daily, decided_until: nine(5) }, new Date('2031-01-04T09:00:01Z'))).toBeUndefined();
    expect(dueAt({ ...daily, decided_until: nine(5) }, new Date('1970-01-01T09:00:01Z'))).toBeUndefined();
    expect(comingFirings({ ...daily, decided_until: nine(400) }, new Date('2031-01-05T12:00Z'), 1)).toEqual([nine(6)]);
  });
});

test("dates follow the firing's day in its own zone", () => {
  const given = {
    today: '{{today}}',
    rows: [{ note: 'From {{today - 7}} to {{yesterday}}, \\{{kept}}' }],
    week: ['{{week_start}}', '{{week_start+6}}'],
    months: '{{last_month_start}} {{last_month_end}} {{month_start}} {{month_end}} {{last_month_end.month}}',
    amount: 5,
  };
  expect(parametersAt(given, new Date('2032-02-29T23:30Z'), 'Europe/Berlin')).toEqual({
    parameters: {
      today: '2032-03-01',
      rows: [{ note: 'From 2032-02-23 to 2032-02-29, {{kept}}' }],
      week: ['2032-03-01', '2032-03-07'],
      months: '2032-02-01 2032-02-29 2032-03-01 2032-03-31 02',
      amount: 5,
    },
    errors: [],
  });
  expect(parametersAt({ day: '{{todya}}' }, new Date(), 'UTC').errors[0]?.message).toMatch(/Did you mean "today"/);
});

test.each([
  ['* * * * * *', 'UTC', /has 6 fields/],
  ['2031-01-01T10:00:00', 'UTC', /has 1 field/],
  ['@reboot', 'UTC', /has 1 field/],
  ['0 25 * * *', 'UTC', /hour: 25/],
  ['0 9 30 2 *', 'UTC', /never comes/],
  ['0 9 * * *', 'Europe/Berln', /Did you mean "Europe\/Berlin"/],
  ['0 9 * * *', 'IST', /not the name of a time zone/],
])('"%s" in %s is refused', (cron, zone, message) => {
  expect(() => readTiming(cron, zone)).toThrow(message);
});
