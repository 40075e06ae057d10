import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

type Environment = Record<string, string | undefined>;

export interface DesktopPlaces {
  userId: number;
  runtimeFolder: string;
  x11Folder: string;
  /** The variables that the login session gave the user's service manager, as `NAME=value` lines. */
  sessionVariables(environment: Environment): string;
}

const SESSION_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_SESSION_TYPE', 'XDG_CURRENT_DESKTOP'];

function thisMachine(): DesktopPlaces {
  const userId = process.getuid?.() ?? 0;
  return {
    userId,
    runtimeFolder: process.env.XDG_RUNTIME_DIR || `/run/user/${userId}`,
    x11Folder: '/tmp/.X11-unix',
    sessionVariables: (env) =>
      spawnSync('systemctl', ['--user', 'show-environment'], { env, encoding: 'utf8', timeout: 2000 }).stdout ?? '',
  };
}

function ownEntry(folder: string, pattern: RegExp, userId: number): string | undefined {
  if (!existsSync(folder)) return undefined;
  // After a plain stat of a socket, Node 20 stops resolving symbolic links in imports, and can load a package twice.
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const isOwn = (name: string): boolean => statSync(join(folder, name), options)?.uid === BigInt(userId);
  return readdirSync(folder)
    .sort()
    .find((name) => pattern.test(name) && isOwn(name));
}

function displayBySockets({ runtimeFolder, x11Folder, userId }: DesktopPlaces): Environment {
  const x11 = ownEntry(x11Folder, /^X\d+$/, userId);
  const authority = ownEntry(runtimeFolder, /^(\.mutter-Xwaylandauth\.|xauth_)/, userId) ?? 'gdm/Xauthority';
  const authorityFile = join(runtimeFolder, authority);
  return {
    DISPLAY: x11 && `:${x11.slice(1)}`,
    WAYLAND_DISPLAY: ownEntry(runtimeFolder, /^wayland-\d+$/, userId),
    XAUTHORITY: existsSync(authorityFile) ? authorityFile : undefined,
  };
}

/** Where the user's programs keep their settings. */
export function configFolder(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

export function hasDisplay(environment: Environment = process.env): boolean {
  return process.platform !== 'linux' || Boolean(environment.DISPLAY || environment.WAYLAND_DISPLAY);
}

/**
 * The variables that lead to the user's display and keyring and are missing from `environment`.
 * MCP clients start their servers with little more than HOME and PATH.
 */
export function missingDesktopVariables(environment: Environment, places: DesktopPlaces = thisMachine()): Environment {
  if (process.platform !== 'linux') return {};
  const found: Environment = {};
  const bus = join(places.runtimeFolder, 'bus');
  if (existsSync(places.runtimeFolder)) found.XDG_RUNTIME_DIR = places.runtimeFolder;
  if (existsSync(bus)) found.DBUS_SESSION_BUS_ADDRESS = `unix:path=${bus}`;
  if (!hasDisplay(environment)) {
    for (const line of places.sessionVariables({ ...found, ...environment }).split('\n')) {
      const [name = '', ...value] = line.split('=');
      if (SESSION_VARIABLES.includes(name)) found[name] = value.join('=');
    }
    if (!hasDisplay(found)) Object.assign(found, displayBySockets(places));
  }
  return Object.fromEntries(Object.entries(found).filter(([name, value]) => value && !environment[name]));
}
