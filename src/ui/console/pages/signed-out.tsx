import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ErrorNotice } from '../components/states.js';
import type { CallError } from '../server/client.js';

const isTunnelled = location.protocol === 'https:';

export function SignedOut({ error }: { error?: CallError }): JSX.Element {
  useEffect(() => {
    document.title = 'Sign in · WBT';
  }, []);
  return (
    <main class="gate">
      <div class="card stack">
        <img src="/icon.svg" alt="" width={44} height={44} />
        <h1>Sign in to WBT</h1>
        <ErrorNotice error={error} />
        <p>Run this in a terminal on the computer where WBT is installed:</p>
        <code class="command">{isTunnelled ? 'wbt open --phone' : 'wbt open'}</code>
        {isTunnelled && (
          <p>
            Then scan its QR code, or open its link here. The console on that computer shows one too, under Settings,
            Devices.
          </p>
        )}
        <p class="lead">It signs this browser in for 30 days, and brings you to the page that you wanted.</p>
      </div>
    </main>
  );
}
