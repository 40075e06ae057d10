export type ErrorCode =
  | 'invalid_arguments'
  | 'invalid_definition'
  | 'invalid_file'
  | 'not_found'
  | 'conflict'
  | 'forbidden'
  | 'unauthorized'
  | 'too_large'
  | 'browser_unavailable'
  | 'key_unavailable'
  | 'sign_in_failed'
  | 'site_unavailable'
  | 'model_unavailable'
  | 'server_unavailable'
  | 'database_unavailable'
  | 'invalid_backup'
  | 'newer_version'
  | 'disk_full'
  | 'internal';

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  next?: string;
}

/** An expected failure: a stable code, what was seen, and what to do next. */
export class WbtError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly next?: string,
  ) {
    super(message);
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, next: this.next };
  }
}

/** The system's codes for no space, a full quota and a file over the size limit; then PostgreSQL's code, and WBT's. */
const FULL_DISK_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG', '53100', 'disk_full'];

export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // PostgreSQL has a code for only the first of the three.
  const isOverLimit = 'severity' in error && /: (File too large|(Disk q|Q)uota exceeded)$/.test(error.message);
  return isOverLimit || FULL_DISK_CODES.includes(systemCode(error) ?? '') || isDiskFull(error.cause);
}

/** The first line only: Playwright appends a call log, which can hold typed values. */
export function headline(error: unknown): string {
  if (isDiskFull(error) && !(error instanceof WbtError)) return 'The disk is full';
  // Of a failed query, drizzle's own message is the SQL, and the reason is its cause.
  if (error instanceof Error && 'query' in error && error.cause) return headline(error.cause);
  const message = error instanceof Error ? error.message : String(error);
  return message.split('\n')[0] ?? '';
}

/** An error in one piece of text, for whoever has to act on it. */
export function explain(error: unknown): string {
  if (error instanceof WbtError) return [error.message, error.next].filter(Boolean).join(' ');
  return headline(error);
}

export function systemCode(error: unknown): string | undefined {
  if (error instanceof Error && 'code' in error && typeof error.code === 'string') return error.code;
  return undefined;
}

export function madeByNewer(what: string, version?: string): WbtError {
  return new WbtError(
    'newer_version',
    `${what} was made by a newer version of WBT${version ? `, ${version}` : ''}. Nothing was changed.`,
    'Update WBT, also where an MCP client starts it. docs/backup.md tells how to go back to an older version.',
  );
}
