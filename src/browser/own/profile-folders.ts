import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where Google Chrome and Chromium keep their user data, however they were installed. */
export function usualFolders(platform = process.platform, env = process.env, home = homedir()): string[] {
  if (platform === 'darwin') {
    return ['Google/Chrome', 'Chromium'].map((name) => join(home, 'Library/Application Support', name));
  }
  if (platform === 'win32') {
    const local = env.LOCALAPPDATA || join(home, 'AppData/Local');
    return ['Google/Chrome', 'Chromium'].map((name) => join(local, name, 'User Data'));
  }
  const config = env.CHROME_CONFIG_HOME || env.XDG_CONFIG_HOME || join(home, '.config');
  return [
    join(config, 'google-chrome'),
    join(config, 'chromium'),
    join(home, 'snap/chromium/common/chromium'),
    join(home, '.var/app/com.google.Chrome/config/google-chrome'),
    join(home, '.var/app/org.chromium.Chromium/config/chromium'),
  ];
}
