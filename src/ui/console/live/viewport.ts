export interface ScreenPoint {
  clientX: number;
  clientY: number;
}

const LARGEST_SCALE = 2;

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The picture in its scrolling frame: where a point of the screen lies on the page, zooming and panning. */
export class Viewport {
  private zoom = 1;

  constructor(
    readonly frame: HTMLElement,
    readonly canvas: HTMLCanvasElement,
  ) {}

  /** Pixels on the screen for each pixel of the page. */
  get scale(): number {
    return this.canvas.getBoundingClientRect().width / this.canvas.width;
  }

  draw(picture: ImageBitmap): void {
    const { canvas, frame } = this;
    const { width, height } = picture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    frame.style.setProperty('--aspect', String(width / height));
    frame.style.setProperty('--natural-width', `${width}px`);
    canvas.getContext('2d')?.drawImage(picture, 0, 0);
  }

  /** As fractions of the picture. A drag that leaves it stays on its edge. */
  placeOf({ clientX, clientY }: ScreenPoint): { x: number; y: number } {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  }

  /** What is at `around`, or else in the middle, stays there. */
  zoomBy(factor: number, around: ScreenPoint = this.middle()): void {
    const { x, y } = this.placeOf(around);
    this.zoom = clamp(this.zoom * factor, 1, Math.max(1, (this.zoom * LARGEST_SCALE) / this.scale));
    this.frame.style.setProperty('--zoom', String(this.zoom));
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    this.frame.scrollBy(left + x * width - around.clientX, top + y * height - around.clientY);
  }

  /** Moves the picture as far as it goes, and returns the rest, in the page's pixels. */
  pan(right: number, down: number): { deltaX: number; deltaY: number } {
    const { frame, scale } = this;
    const { scrollLeft, scrollTop } = frame;
    const restX = scrollLeft + right - clamp(scrollLeft + right, 0, frame.scrollWidth - frame.clientWidth);
    const restY = scrollTop + down - clamp(scrollTop + down, 0, frame.scrollHeight - frame.clientHeight);
    frame.scrollBy(right, down);
    return { deltaX: restX / scale, deltaY: restY / scale };
  }

  private middle(): ScreenPoint {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    return { clientX: left + width / 2, clientY: top + height / 2 };
  }
}
