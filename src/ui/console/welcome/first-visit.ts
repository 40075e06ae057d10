import { useEffect, useState } from 'preact/hooks';
import { path, replacePath } from '../location.js';
import { ask } from '../server/client.js';

const KEY = 'wbt.welcomed';

export function noteWelcomed(): void {
  localStorage.setItem(KEY, 'yes');
}

async function isUnused(): Promise<boolean> {
  const [catalog, inbox] = await Promise.all([ask('wbt_list', { limit: 1 }), ask('wbt_requests', {})]);
  return catalog.body.wbts.length === 0 && inbox.body.requests.length === 0;
}

/** Leads a browser's first visit to the welcome, unless there is work to show. True while that is being decided. */
export function useFirstVisit(): boolean {
  const [isDeciding, setDeciding] = useState(() => path.value === '/' && localStorage.getItem(KEY) === null);
  useEffect(() => {
    if (!isDeciding) return;
    // The inbox reports a server that does not answer.
    isUnused()
      .catch(() => false)
      .then((isNew) => {
        if (isNew && /^(#\/?)?$/.test(location.hash)) replacePath('/welcome');
        setDeciding(false);
      });
  }, []);
  return isDeciding;
}
