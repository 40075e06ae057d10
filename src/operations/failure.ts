import { type ErrorCode, WbtError } from '../base/errors.js';
import { InvalidField } from '../base/schema.js';
import type { Reply } from './operation.js';

/** The body of a reply to a call that could not be carried out. */
export interface Failure {
  ok: false;
  error: ErrorCode;
  message: string;
  next?: string;
  /** Where one argument is at fault: the message without that argument's name. */
  problem?: string;
}

export function failureOf(error: WbtError): Reply<Failure> {
  const { code, message, next } = error;
  const problem = error instanceof InvalidField ? error.problem : undefined;
  return { body: { ok: false, error: code, message, next, problem }, isError: true };
}

export function isFailure(body: object): body is Failure {
  return 'error' in body && 'message' in body;
}

/** The reply, unless it says that the call could not be carried out. */
export function orThrow<Body extends object>(reply: Reply): Reply<Body> {
  if (reply.isError && isFailure(reply.body)) throw new WbtError(reply.body.error, reply.body.message, reply.body.next);
  return reply as Reply<Body>;
}
