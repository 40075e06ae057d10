import { CREDENTIALS, codeForm, passwordForm, startGatehouse } from './gatehouse.js';
import { page } from './site.js';

const MOST_WRONG = 3;

/**
 * A site that locks its account for good at the third wrong password or code since the last sign-in. `password` can be
 * changed, `code` makes it ask for one, and each of `troubles` answers one sign-in, after the password has been counted.
 */
export async function startStrictGate(routesOf) {
  const state = { password: CREDENTIALS.password, code: undefined, wrong: 0, isLocked: false, troubles: [] };
  function isRight(given, wanted) {
    if (given !== wanted) state.wrong += 1;
    state.isLocked ||= state.wrong >= MOST_WRONG;
    return given === wanted && !state.isLocked;
  }
  const gate = await startGatehouse((own) => {
    own.checkPassword = (given) => isRight(given, state.password);
    own.letIn = (request) => {
      state.wrong = 0;
      return own.admit(request);
    };
    return {
      'POST /in': (request) => {
        const mayPass = own.checkPassword(request.fields.p);
        if (state.troubles.length > 0) return state.troubles.shift()(request);
        if (!mayPass) return page(`<p role="alert">Wrong password.</p>${passwordForm()}`);
        return state.code ? page(codeForm()) : own.letIn(request);
      },
      'POST /code': (request) =>
        isRight(request.fields.code, state.code)
          ? own.letIn(request)
          : page(codeForm('<p role="alert">That code is not valid.</p>')),
      ...routesOf?.(own),
    };
  });
  return Object.assign(gate, { state, passwords: () => gate.sent('/in').map(({ p }) => p) });
}
