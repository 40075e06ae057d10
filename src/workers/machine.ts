import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { readIfPresent } from '../base/files.js';
import { fingerprint } from '../base/json.js';

const NETWORK = '/proc/self/ns/net';

/** Equal for the processes to which 127.0.0.1 is the same place. Containers on one kernel differ by their network. */
export function thisMachine(): string {
  const network = existsSync(NETWORK) ? readlinkSync(NETWORK) : '';
  return fingerprint([readIfPresent('/proc/sys/kernel/random/boot_id') ?? hostname(), network]).slice(0, 16);
}
