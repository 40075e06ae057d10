import { requireAtComputer } from '../access/caller.js';
import { packageFile } from '../base/installation.js';
import { ownerOperation, type Services } from './operation.js';

function howToLoad(): string {
  return `At chrome://extensions, turn on Developer mode, press "Load unpacked" and choose ${packageFile('dist/extension')}.`;
}

export async function extensionInWords({ extension, pairings }: Services): Promise<string> {
  if (extension.isConnected) return 'connected';
  if (await pairings.exist()) return 'paired, and not connected now';
  return `optional, and not paired. ${howToLoad()} "wbt extension" then prints the code that pairs it.`;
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
