import { expect, test } from 'vitest';
import { blameFor } from '../../dist/decide/failed-sign-in.js';

const FORM = {
  answers: [200],
  otherStatuses: [],
  complaint: '',
  labels: { username: 'Tunnus', password: 'Salasana', extra: 'Kuvan merkit' },
  marked: [],
};

test.each([
  [{ complaint: 'Wrong password.' }, 'secret'],
  [{ complaint: 'Kirjautuminen epäonnistui.' }, 'secret'],
  [{ answers: [401] }, 'secret'],
  [{}, 'secret'],
  [{ answers: [429], complaint: 'Wrong password.' }, 'busy'],
  [{ answers: [503] }, 'busy'],
  [{ answers: [500], complaint: 'Väärä salasana.' }, 'site'],
  [{ answers: [undefined] }, 'site'],
  [{ answers: [429, 500] }, 'site'],
  [{ answers: [401, 429], complaint: 'Wrong password.' }, 'secret'],
  [{ answers: [303], pageStatus: 429 }, 'site'],
  [{ otherStatuses: [502], complaint: 'Virhe.' }, 'site'],
  [{ otherStatuses: [502], complaint: 'Väärä salasana.' }, 'secret'],
  [{ complaint: 'Something went wrong.' }, 'site'],
  [{ extra: 'puzzle' }, 'unclear'],
  [{ extra: 'puzzle', complaint: 'Merkit eivät täsmää.' }, 'unclear'],
  [{ extra: 'puzzle', complaint: 'Merkit eivät täsmää.', marked: ['Kuvan merkit'] }, 'extra'],
  [{ extra: 'puzzle', complaint: 'The CAPTCHA was wrong.' }, 'extra'],
  [{ extra: 'puzzle', complaint: 'Wrong password or CAPTCHA.' }, 'unclear'],
  [{ extra: 'puzzle', complaint: 'Wrong user name or password.' }, 'unclear'],
  [{ extra: 'puzzle', complaint: 'Salasana tai merkit väärin.' }, 'unclear'],
  [{ extra: 'puzzle', complaint: 'Tarkista salasanasi.' }, 'secret'],
  [{ extra: 'puzzle', complaint: 'Ei kelpaa.', marked: ['Salasana'] }, 'secret'],
  [{ extra: 'puzzle', complaint: 'パスワードが違います', labels: { password: 'パスワード' } }, 'secret'],
  [{ extra: 'code', complaint: 'Invalid code.' }, 'extra'],
  [{ extra: 'code', complaint: 'Slow down.' }, 'unclear'],
  [{ extra: 'code', complaint: 'Slow down.', wasCodeBlamed: true }, 'extra'],
])('a form that came back with %j is blamed on: %s', (seen, blame) => {
  expect(blameFor({ ...FORM, ...seen })).toBe(blame);
});
