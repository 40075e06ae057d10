interface NavigateEvent extends Event {
  destination: { url: string };
  downloadRequest: string | null;
}

let diverting: AbortController | undefined;
let hasDiverted = false;

/** The link is never in the document, so the page's own click handlers do not hear of it. */
export function followAddress(url: string, isToBeSaved: boolean): void {
  const link = document.createElement('a');
  link.href = url;
  link.target = '_self';
  if (isToBeSaved) link.download = '';
  link.click();
}

/** A blob makes no request that could be turned into a download, so going to one is stopped here, and it is saved. */
export function divertBlobs(): void {
  endDiverting();
  diverting = new AbortController();
  const divert = (event: Event): void => {
    const { destination, downloadRequest } = event as NavigateEvent;
    if (!destination.url.startsWith('blob:') || downloadRequest !== null || hasDiverted) return;
    hasDiverted = true;
    event.preventDefault();
    followAddress(destination.url, true);
  };
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', divert, diverting);
}

export function endDiverting(): void {
  diverting?.abort();
  hasDiverted = false;
}
