import { requireAtComputer } from '../access/caller.js';
import { WbtError } from '../base/errors.js';
import { packageFile } from '../base/installation.js';
import { OTHER_PORT, PAIR_AGAIN } from '../browser/extension/connection.js';
import { ownerOperation, type Services } from './operation.js';

function howToLoad(): string {
  return `At chrome://extensions, turn on Developer mode, press "Load unpacked" and choose ${packageFile('dist/extension')}.`;
}

export async function extensionInWords({ extension, pairings }: Services): Promise<string> {
  if (extension.isConnected) return 'connected';
  const pairing = await pairings.state();
  if (pairing === 'other_port') throw new WbtError('browser_unavailable', OTHER_PORT, PAIR_AGAIN);
  if (pairing === 'paired') return 'paired, and not connected now';
  return `optional, and not paired. ${howToLoad()} "wbt extension" then prints the code that pairs it.`;
}

export async function ownChromeInWords({ accounts, logins: { browsers } }: Services): Promise<string> {
  const names = (await accounts.all()).filter(({ browser }) => browser === 'own').map(({ name }) => `"${name}"`);
  if (names.length === 0) return 'no account uses your own Chrome';
  if (browsers.isOwnAsking) return 'it is asking "Allow remote debugging?"; press Allow there';
  const way = await browsers.wayToOwn();
  if (way) return `open, and reached through the ${way}`;
  throw new WbtError(
    'browser_unavailable',
    `Your Chrome is closed or out of reach, and is needed for ${names.join(', ')}.`,
    'Open it, with the extension paired or the switch at chrome://inspect/#remote-debugging on.',
  );
}

/** Make a code that pairs the Chrome extension, once, within ten minutes. */
export const pairExtension = ownerOperation({
  name: 'extension_pair',
  effect: 'records',
  command: 'extension',
  async run({ services, caller }) {
    requireAtComputer(caller);
    return { body: { ...services.pairings.invite(), how_to_load: howToLoad() } };
  },
});
