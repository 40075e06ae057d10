import { WbtError } from '../base/errors.js';
import type { Settings } from '../base/settings.js';

/** How a request reached the server: on loopback, or through the owner's HTTPS tunnel. */
export type Ingress = 'local' | 'tunnel';

/** Both default ports count as one: a tunnel usually answers plain http too. */
function hostAndPortOf(origin: string): string {
  const { hostname, port } = new URL(origin);
  return `${hostname.replace(/\.$/, '')} ${['80', '443'].includes(port) ? '' : port}`;
}

/** The addresses at which this server can be reached. */
export class Addresses {
  readonly local: string;
  private lastPublic: string;

  constructor(
    readonly port: number,
    private readonly settings: () => Settings,
  ) {
    this.local = `http://127.0.0.1:${port}`;
    this.lastPublic = settings().public_url;
  }

  /** The tunnel's origin. While the settings cannot be read, it is what it last was. */
  get public(): string | undefined {
    try {
      this.lastPublic = this.settings().public_url;
    } catch (error) {
      if (!(error instanceof WbtError)) throw error;
    }
    return this.lastPublic || undefined;
  }

  of(ingress: Ingress): string {
    const origin = ingress === 'local' ? this.local : this.public;
    if (origin) return origin;
    throw new WbtError(
      'conflict',
      'A phone needs an HTTPS tunnel of your own to reach WBT, and none is set.',
      'Give its address with "wbt config set public_url https://HOST", or in WBT_PUBLIC_URL.',
    );
  }

  isPublicName(origin: string): boolean {
    const own = this.public;
    return own !== undefined && hostAndPortOf(own) === hostAndPortOf(origin);
  }
}
