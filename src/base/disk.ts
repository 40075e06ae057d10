import { systemCode, WbtError } from './errors.js';

/** Of the system: no space, over a quota, over a limit on a file's size. Of PostgreSQL: disk_full. */
const FULL_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG', '53100'];

export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return [...FULL_CODES, 'disk_full'].includes(systemCode(error) ?? '') || isDiskFull(error.cause);
}

export function diskFull(place: string, consequence?: string): WbtError {
  const message = [`The disk that holds ${place} is full.`, consequence].filter(Boolean).join(' ');
  return new WbtError('disk_full', message, 'Free some space there, and try again.');
}
