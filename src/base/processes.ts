import { readFileSync } from 'node:fs';

function statusOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return '';
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  // A process that nobody has reaped yet still takes signals. It has let go of its files once its last thread ended.
  return !/^State:\s+Z.*^Threads:\s+1$/ms.test(statusOf(pid));
}
