import { BINDING, HANDLING, type Handling, type Signal } from './signals.js';

export const page = { handling: 'run' as Handling };

let binding: ((signal: Signal) => void) | undefined;

function takeBinding(): void {
  binding ??= Reflect.get(window, BINDING);
  Reflect.deleteProperty(window, BINDING);
}

export function signal(what: Signal): void {
  takeBinding();
  binding?.(what);
}

/** False if the window hears the server already: a pop-up keeps that of its blank page. */
export function hearServer(): boolean {
  takeBinding();
  if (!performance.dispatchEvent(new Event(HANDLING, { cancelable: true }))) return false;
  performance.addEventListener(HANDLING, (event) => {
    event.preventDefault();
    if (event instanceof CustomEvent) page.handling = event.detail;
  });
  return true;
}

type Around<Self> = (proceed: () => unknown, self: Self, args: unknown[]) => unknown;

/** Puts code around a built-in method, getter or setter, which still looks native. */
export function around<Self extends object>(
  holder: Self,
  name: keyof Self,
  part: 'value' | 'get' | 'set',
  code: Around<Self>,
): void {
  const apply = (native: () => unknown, self: Self, args: unknown[]): unknown =>
    code(() => Reflect.apply(native, self, args), self, args);
  const native = Object.getOwnPropertyDescriptor(holder, name)?.[part];
  Object.defineProperty(holder, name, { [part]: new Proxy(native, { apply }) });
}
