import { modifiersOf } from './keyboard.js';
import type { Send } from './use-live-page.js';
import type { Viewport } from './viewport.js';

const BUTTONS = ['left', 'middle', 'right'] as const;
const LINE_PIXELS = 32;

export function forwardMouse(viewport: Viewport, send: Send, onPress: () => void, signal: AbortSignal): void {
  const { canvas } = viewport;
  let isPressed = false;

  function forward(action: 'move' | 'down' | 'up', event: MouseEvent): void {
    const button = BUTTONS[event.button];
    const clicks = Math.min(Math.max(event.detail, 1), 3);
    if (button)
      send({ type: 'mouse', action, ...viewport.placeOf(event), button, clicks, modifiers: modifiersOf(event) });
  }

  function press(event: MouseEvent): void {
    event.preventDefault();
    isPressed = true;
    onPress();
    forward('down', event);
  }

  function release(event: MouseEvent): void {
    if (isPressed) forward('up', event);
    isPressed = event.buttons !== 0 && isPressed;
  }

  function move(event: MouseEvent): void {
    if (isPressed || event.target === canvas) forward('move', event);
  }

  function turnWheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey) {
      viewport.zoomBy(Math.exp(-event.deltaY / 300), event);
      return;
    }
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const rest = viewport.pan(event.deltaX * unit, event.deltaY * unit);
    if (rest.deltaX || rest.deltaY) send({ type: 'wheel', ...viewport.placeOf(event), ...rest });
  }

  canvas.addEventListener('mousedown', press, { signal });
  canvas.addEventListener('wheel', turnWheel, { signal, passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
  addEventListener('mousemove', move, { signal });
  addEventListener('mouseup', release, { signal });
}
