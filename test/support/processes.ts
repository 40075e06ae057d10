import { readdirSync, readFileSync } from 'node:fs';

/** What Linux says of a process; nothing once it has gone. */
function factsOf(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function statOf(pid: number): string[] {
  return factsOf(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ');
}

export function descendantsOf(root: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = new Map(pids.map((pid) => [pid, Number(statOf(pid)[1])]));
  const below = (parent: number): number[] =>
    pids.filter((pid) => parents.get(pid) === parent).flatMap((pid) => [pid, ...below(pid)]);
  return below(root);
}

export function commandOf(pid: number): string {
  return factsOf(pid, 'cmdline').replaceAll('\0', ' ');
}

/** `Rss` counts a shared page in full; `Pss` divides it among its processes, and so can be added up. */
export function megabytesOf(pid: number, measure: 'Rss' | 'Pss' = 'Rss'): number {
  const kilobytes = new RegExp(`^${measure}:\\s+(\\d+)`, 'm').exec(factsOf(pid, 'smaps_rollup'))?.[1];
  return Math.round(Number(kilobytes ?? 0) / 1024);
}

export function processorMs(pid: number): number {
  const [user, system] = statOf(pid).slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}

export function handlesOf(pid: number): number {
  try {
    return readdirSync(`/proc/${pid}/fd`).length;
  } catch {
    return 0;
  }
}
