import type { ComponentChildren, JSX } from 'preact';
import { useCallback, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from '../components/button.js';
import { Badge, Loading } from '../components/states.js';
import { forwardKeyboard } from './keyboard.js';
import { forwardMouse } from './mouse.js';
import { PageDialog } from './page-dialog.js';
import { Outline, type Pointer, usePointing } from './pointing.js';
import { forwardTouch } from './touch.js';
import { useLivePage } from './use-live-page.js';
import { Viewport } from './viewport.js';

const ZOOM_STEP = 1.6;

/** The host stands out, since it is all that says whom a password is being typed for. */
function Address({ url = '' }: { url?: string }): JSX.Element {
  const { protocol, host, pathname, search } = URL.canParse(url) ? new URL(url) : new URL('about:blank');
  return (
    <p class="live-address" title={url}>
      {host && (
        <>
          <strong>{protocol === 'https:' ? host : `${protocol}//${host}`}</strong>
          <span>{pathname + search}</span>
        </>
      )}
    </p>
  );
}

interface Props {
  id: string;
  /** Makes a click choose an element, and not act on it. */
  pointer?: Pointer;
  /** Shown once the page has closed. */
  children?: ComponentChildren;
}

/** The page that is open under the id of a run, draft or request. It takes input while the page is taken over. */
export function LiveView({ id, pointer, children }: Props): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const viewport = useRef<Viewport | undefined>(undefined);
  const [dragsAtOnce, setDragsAtOnce] = useState(false);
  const draw = useCallback((picture: ImageBitmap) => viewport.current?.draw(picture), []);
  const { phase, state, outlined, send } = useLivePage(id, draw);
  const isYours = phase === 'live' && state?.isTakenOver === true;
  const isPointing = phase === 'live' && !isYours && pointer?.isReady === true;
  const dialog = phase === 'ended' ? undefined : state?.dialog;
  const focusKeys = (): void => keys.current?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    if (!frame.current || !canvas.current) return undefined;
    viewport.current ??= new Viewport(frame.current, canvas.current);
    if (!isYours || !keys.current) return undefined;
    const listening = new AbortController();
    forwardMouse(viewport.current, send, focusKeys, listening.signal);
    forwardTouch(viewport.current, send, dragsAtOnce, listening.signal);
    forwardKeyboard(keys.current, send, () => frame.current?.focus(), listening.signal);
    return () => listening.abort();
  }, [isYours, dragsAtOnce, send]);

  const isOver = usePointing(isPointing ? viewport.current : undefined, send, pointer);

  return (
    <div class={isYours ? 'card live yours' : 'card live'} data-phase={phase} data-pointing={isPointing || undefined}>
      <div class="live-bar">
        {isYours && <IconButton icon="back" label="Back" onClick={() => send({ type: 'back' })} />}
        {isYours && <IconButton icon="reload" label="Reload" onClick={() => send({ type: 'reload' })} />}
        <Address url={state?.address} />
        {isYours && state.isPopUp && (
          <IconButton icon="close" label="Close the pop-up" onClick={() => send({ type: 'close_pop_up' })} />
        )}
      </div>
      <div class="live-stage">
        <textarea
          ref={keys}
          class="live-keys"
          aria-label="Type into the page. Shift+Escape leaves it."
          disabled={!isYours}
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
        />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a zoomed picture is scrolled with the keyboard */}
        <section ref={frame} class="live-frame" aria-label="The live page" tabIndex={0}>
          <div class="live-picture">
            <canvas ref={canvas} />
            {isOver && outlined && <Outline thing={outlined} />}
            {pointer?.chosen && <Outline thing={pointer.chosen} isChosen />}
          </div>
        </section>
        {dialog && <PageDialog key={JSON.stringify(dialog)} dialog={dialog} send={send} />}
        {!dialog && phase !== 'live' && (
          <div class="live-cover">
            <div class="card stack">
              {phase === 'ended' ? <p role="status">This page has closed.</p> : <Loading label="Connecting" />}
              {phase === 'ended' && children}
            </div>
          </div>
        )}
      </div>
      <div class="live-bar live-tools">
        {isPointing && <Badge tone="good">Pointing</Badge>}
        {phase === 'live' && !isPointing && (
          <Badge tone={isYours ? 'good' : 'neutral'}>{isYours ? 'You have control' : 'Watching'}</Badge>
        )}
        <p class="live-hint">
          {isYours && <span class="for-mouse">Click and type as in any page. Shift+Esc gives the keyboard back.</span>}
          {isYours && <span class="for-touch">Tap to click, swipe to scroll, hold to drag, pinch to zoom.</span>}
          {isPointing && <span class="for-mouse">A click chooses an element. It does nothing on the site.</span>}
          {isPointing && <span class="for-touch">Tap to choose, swipe to scroll, pinch to zoom.</span>}
        </p>
        {isYours && (
          <span class="for-touch">
            <IconButton
              icon="keyboard"
              label="Keyboard"
              onClick={() => {
                keys.current?.blur();
                focusKeys();
              }}
            />
            <IconButton
              icon="drag"
              label="Drag with one finger"
              aria-pressed={dragsAtOnce}
              onClick={() => setDragsAtOnce(!dragsAtOnce)}
            />
          </span>
        )}
        <IconButton icon="minus" label="Zoom out" onClick={() => viewport.current?.zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => viewport.current?.zoomBy(ZOOM_STEP)} />
      </div>
    </div>
  );
}
