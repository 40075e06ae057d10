import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { forwardMouse } from './mouse.js';
import { forwardTouch } from './touch.js';
import type { Outlined, Send } from './use-live-page.js';
import type { Viewport } from './viewport.js';

export interface Pointer {
  isReady: boolean;
  chosen?: Outlined;
  onChoose(at: { x: number; y: number }): void;
  /** The box of what was chosen is no longer where it was. */
  onScroll(): void;
}

export function Outline({ thing, isChosen }: { thing: Outlined; isChosen?: boolean }): JSX.Element {
  const { x, y, width, height } = thing.box;
  const share = (fraction: number): string => `${fraction * 100}%`;
  return (
    <div
      class={isChosen ? 'live-outline chosen' : 'live-outline'}
      data-name={thing.name}
      style={{ left: share(x), top: share(y), width: share(width), height: share(height) }}
    />
  );
}

/** Turns the mouse and fingers into glances and choices, while it has a viewport. Says whether a mouse is over it. */
export function usePointing(viewport: Viewport | undefined, send: Send, pointer: Pointer | undefined): boolean {
  const [isOver, setIsOver] = useState(false);
  const latest = useRef(pointer);
  latest.current = pointer;
  useLayoutEffect(() => {
    if (!viewport) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    const glance: Send = (message) => {
      if (message.type === 'wheel') {
        latest.current?.onScroll();
        send({ ...message, type: 'glance' });
      }
      if (message.type !== 'mouse') return;
      const { x, y, action, button = 'left' } = message;
      if (action === 'move') send({ type: 'glance', x, y });
      if (action === 'up' && button === 'left') latest.current?.onChoose({ x, y });
    };
    forwardMouse(viewport, glance, () => undefined, signal);
    forwardTouch(viewport, glance, false, signal);
    viewport.canvas.addEventListener('mousemove', () => setIsOver(true), { signal });
    viewport.canvas.addEventListener('mouseleave', () => setIsOver(false), { signal });
    return () => {
      listening.abort();
      setIsOver(false);
    };
  }, [viewport, send]);
  return isOver;
}
