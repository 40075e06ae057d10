import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { missingDesktopVariables } from '../base/desktop.js';
import { headline, systemCode, WbtError } from '../base/errors.js';
import { readIfPresent, writeAtomically } from '../base/files.js';
import { createHome, type Home } from '../base/home.js';
import { unitName, unitPath, unitText } from './service-unit.js';

/** The server as a systemd user service. */

const SYSTEMCTL_MS = 80_000;
/** WBT's own, and those of PostgreSQL's driver. They can hold a password. */
const KEPT_VARIABLE = /^(WBT_(?!HOME$)|PG[A-Z]+$)/;

/** It is there for as long as the service is installed, and only its user can read it. */
export function variablesFile({ root }: Home): string {
  return join(root, 'service.json');
}

export function serviceVariables(home: Home): Record<string, string> {
  return z.record(z.string(), z.string()).parse(JSON.parse(readIfPresent(variablesFile(home)) ?? '{}'));
}

/** Gives what went wrong, if anything did. */
function systemctl(...args: string[]): Promise<string | undefined> {
  const env = { ...process.env, ...missingDesktopVariables(process.env) };
  return new Promise((resolve) => {
    execFile('systemctl', ['--user', ...args], { env, timeout: SYSTEMCTL_MS }, (error, _output, complaint) => {
      if (!error) return resolve(undefined);
      return resolve(systemCode(error) === 'ENOENT' ? 'There is no systemctl.' : headline(complaint || error));
    });
  });
}

async function requireSystemctl(...args: string[]): Promise<void> {
  const problem = await systemctl(...args);
  if (problem === undefined) return;
  throw new WbtError(
    'server_unavailable',
    `"systemctl --user ${args.join(' ')}" failed: ${problem}`,
    'The service needs Linux with a systemd user session. Without one, have "wbt serve --background" run at login.',
  );
}

/** False where none is installed, or it cannot be reached. */
export async function startService(home: Home): Promise<boolean> {
  return existsSync(variablesFile(home)) && (await systemctl('start', unitName(home))) === undefined;
}

export async function isServiceActive(home: Home): Promise<boolean> {
  return (await systemctl('is-active', unitName(home))) === undefined;
}

function removeFiles(home: Home): void {
  for (const path of [unitPath(home), variablesFile(home)]) rmSync(path, { force: true });
}

/** It is enabled and left stopped. Gives the names of the variables that were kept for it. */
export async function installService(home: Home): Promise<string[]> {
  await requireSystemctl('daemon-reload');
  const kept = Object.entries(process.env).filter(([name, value]) => KEPT_VARIABLE.test(name) && value);
  createHome(home);
  mkdirSync(dirname(unitPath(home)), { recursive: true });
  writeAtomically(unitPath(home), unitText(home), 0o644);
  writeAtomically(variablesFile(home), JSON.stringify(Object.fromEntries(kept)));
  try {
    await requireSystemctl('daemon-reload');
    await requireSystemctl('enable', unitName(home));
  } catch (error) {
    removeFiles(home);
    throw error;
  }
  await requireSystemctl('stop', unitName(home));
  return kept.map(([name]) => name);
}

/** False if there was none. */
export async function uninstallService(home: Home): Promise<boolean> {
  const hasUnit = existsSync(unitPath(home));
  if (!hasUnit && !existsSync(variablesFile(home))) return false;
  await (hasUnit ? requireSystemctl : systemctl)('disable', '--now', unitName(home));
  removeFiles(home);
  await systemctl('daemon-reload');
  return true;
}
