import { type JSX, render } from 'preact';
import { pause } from './pause.js';
import { loadPairing, loadState, type Offer, type PopUpRequest, type State } from './state.js';

const OUT_OF_REACH: Record<State['connection'], string | undefined> = {
  connected: undefined,
  connecting: 'Connecting…',
  no_server: 'WBT is not running. "wbt open" starts it.',
  unknown_here: 'WBT no longer knows this extension. Unpair it, and pair it again.',
};

const OFFER_MS = 1000;

let problem: string | undefined;
let drawings = 0;

async function request(what: PopUpRequest): Promise<void> {
  problem = (await chrome.runtime.sendMessage<PopUpRequest, string | undefined>(what)) ?? undefined;
  await draw();
}

function PairingForm(): JSX.Element {
  function pair(event: SubmitEvent): void {
    event.preventDefault();
    void request({ type: 'pair', code: String(new FormData(event.target as HTMLFormElement).get('code')) });
  }
  return (
    <form onSubmit={pair}>
      <p>
        Run <code>wbt extension</code>, or look under Settings, Devices in the console.
      </p>
      <label>
        Pairing code
        <input name="code" required autocomplete="off" spellcheck={false} />
      </label>
      <button type="submit" class="primary">
        Pair
      </button>
    </form>
  );
}

function TabControls({ state, tabId }: { state: State; tabId: number }): JSX.Element {
  const role = state.roles[tabId];
  const button = (type: 'teach' | 'stop' | 'lend' | 'take_back', label: string, tone?: string): JSX.Element => (
    <button type="button" class={tone} onClick={() => request({ type, tabId })}>
      {label}
    </button>
  );
  if (role === 'run') return <p>WBT is at work in this tab.</p>;
  if (role === 'taught') return button('stop', 'Stop Teach Mode', 'primary');
  if (role === 'lent') {
    return (
      <>
        <p>Tell your assistant to use the lent tab. It can fill in and send forms there, as you.</p>
        {button('take_back', 'Take this tab back', 'primary')}
      </>
    );
  }
  return (
    <>
      {button('teach', 'Start Teach Mode in this tab', 'primary')}
      {button('lend', 'Lend this tab to my assistant')}
    </>
  );
}

function Sharing({
  state,
  tabId,
  offer: { tools, url },
}: {
  state: State;
  tabId: number;
  offer: Offer;
}): JSX.Element | null {
  const isShared = state.status.shared?.includes(new URL(url).origin);
  if (tools === 0 && !isShared) return null;
  return (
    <>
      <p>
        This page offers {tools} {tools === 1 ? 'tool' : 'tools'}.{' '}
        {isShared ? 'Your assistants can use them, as you.' : 'Your assistants cannot see them.'}
      </p>
      <button type="button" onClick={() => request({ type: isShared ? 'unshare' : 'share', tabId, url })}>
        {isShared ? 'Stop sharing this site' : 'Share this site'}
      </button>
    </>
  );
}

function Paired({ state, tabId, offer }: { state: State; tabId?: number; offer?: Offer }): JSX.Element {
  const { waiting, news } = state.status;
  const outOfReach = OUT_OF_REACH[state.connection];
  const link = (url: string, words: string): JSX.Element => (
    <a href={url} target="_blank" rel="noreferrer">
      {words}
    </a>
  );
  return (
    <>
      {outOfReach && <p role="status">{outOfReach}</p>}
      {tabId !== undefined && (!outOfReach || state.roles[tabId]) && <TabControls state={state} tabId={tabId} />}
      {tabId !== undefined && offer && !outOfReach && <Sharing state={state} tabId={tabId} offer={offer} />}
      {news && <p role="status">{news.url ? link(news.url, news.message) : news.message}</p>}
      {!outOfReach && <h2>{waiting.length > 0 ? 'Waiting for you' : 'Nothing waits for you'}</h2>}
      {waiting.length > 0 && (
        <ul>
          {waiting.map(({ url, message }) => (
            <li key={url}>{link(url, message)}</li>
          ))}
        </ul>
      )}
      <button type="button" class="quiet" onClick={() => request({ type: 'unpair' })}>
        Unpair
      </button>
    </>
  );
}

async function draw(): Promise<void> {
  drawings += 1;
  const number = drawings;
  const [pairing, state, [tab]] = await Promise.all([
    loadPairing(),
    loadState(),
    chrome.tabs.query({ active: true, currentWindow: true }),
  ]);
  // A page that has no WebMCP does not answer, and one that hangs must not hold the pop-up.
  const asking = chrome.tabs.sendMessage<string, Offer>(tab?.id ?? 0, 'offer').catch(() => undefined);
  const offer = await Promise.race([asking, pause(OFFER_MS)]);
  if (number !== drawings) return;
  render(
    <main>
      <h1>WBT</h1>
      {pairing?.token.startsWith('wbt_') ? <Paired state={state} tabId={tab?.id} offer={offer} /> : <PairingForm />}
      {problem && <p role="alert">{problem}</p>}
    </main>,
    document.body,
  );
}

chrome.storage.onChanged.addListener(draw);
chrome.tabs.onActivated.addListener(draw);
// A page has said that its tools have changed.
chrome.runtime.onMessage.addListener(() => void draw());
void draw().then(() => request({ type: 'wake' }));
