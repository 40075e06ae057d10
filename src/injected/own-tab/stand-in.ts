/**
 * A page expects its pop-up at once, and gets it a moment later. Meanwhile it holds a stand-in, which notes what is
 * done to it and to all that is reached through it, and does that once the window is there.
 */

type Real = () => unknown;

const reals = new WeakMap<object, Real>();

function unwrapped(value: unknown): unknown {
  const real = reals.get(value as object);
  return real ? real() : value;
}

export class StandIn {
  readonly window: Window;
  private popUp?: Window;
  private readonly deeds: Real[] = [];

  constructor() {
    this.window = this.standInFor(() => this.popUp, {}) as Window;
  }

  become(popUp: Window): void {
    this.popUp = popUp;
    for (const deed of this.deeds.splice(0)) queueMicrotask(deed);
  }

  private standInFor(real: Real, shape: object): object {
    const standIn: object = new Proxy(shape, {
      get: (_shape, key) => this.read(real, key),
      set: (_shape, key, value) => {
        this.do(() => Reflect.set(Object(real()), key, unwrapped(value)));
        return true;
      },
      apply: (_shape, _self, args) => this.do(() => (real() as (...all: unknown[]) => unknown)(...args.map(unwrapped))),
    });
    reals.set(standIn, real);
    return standIn;
  }

  private read(real: Real, key: string | symbol): unknown {
    if (key === 'focus') return () => undefined;
    if (!this.popUp && key === Symbol.toPrimitive) return () => 1;
    if (!this.popUp && (key === 'closed' || key === 'then')) return key === 'then' ? undefined : false;
    return this.do(() => {
      const value = Reflect.get(Object(real()), key);
      return typeof value === 'function' ? value.bind(real()) : value;
    });
  }

  private do(deed: Real): unknown {
    if (this.popUp) return deed();
    let result: unknown;
    this.deeds.push(() => {
      result = deed();
    });
    return this.standInFor(
      () => result,
      () => undefined,
    );
  }
}
