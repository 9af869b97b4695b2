// One finger is the left button. Two pan as the middle one does, and zoom as the wheel does.

/** As PointerEvent::Kind. */
export const kinds = { move: 0, press: 1, release: 2 };

const left = 0;
const middle = 2;
const zoomOfANotch = 1.2;

/** @typedef {{x: number, y: number}} Place */

export class Fingers {
  /** @param {Program} program */
  constructor(program) {
    this.program = program;
    /** @type {Map<number, Place>} */
    this.places = new Map();
    /** @type {Place[]} The first finger is held back for a moment, in case a second follows. */
    this.held = [];
    /** @type {number | null} */
    this.button = null;
    this.timer = 0;
    this.spread = 0;
  }

  /** @param {PointerEvent} event */
  handle(event) {
    const isDown = event.type === "pointerdown";
    const isIgnored = isDown ? this.places.size > 0 && this.held.length === 0 : !this.places.has(event.pointerId);
    if (isIgnored) return;
    const place = { x: event.clientX, y: event.clientY };
    this.places.set(event.pointerId, place);
    if (isDown && this.places.size === 1) {
      this.held = [place];
      this.timer = window.setTimeout(() => this.pressHeld(), 120);
    } else if (isDown) {
      this.held = [];
      this.spread = 0;
      this.send(kinds.press, this.pinch(), this.button = middle);
    } else if (event.type === "pointermove") {
      if (this.held.length > 0) this.held.push(place);
      else this.send(kinds.move, this.button === middle ? this.pinch() : place, left);
    } else {
      this.pressHeld();
      this.send(kinds.release, this.button === middle ? this.pinch() : place, this.button || left);
      this.button = null;
      this.places.clear();
    }
  }

  pressHeld() {
    clearTimeout(this.timer);
    const [first, ...others] = this.held.splice(0);
    if (!first) return;
    this.send(kinds.press, first, this.button = left);
    for (const place of others) this.send(kinds.move, place, left);
  }

  /** @returns {Place} the middle of the two, after zooming by the change in their spread */
  pinch() {
    const [a, b] = this.places.values();
    const spread = Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);
    if (this.spread > 0) this.program.wheel(0, Math.log(spread / this.spread) / Math.log(zoomOfANotch), false, false);
    this.spread = spread;
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  }

  /**
   * @param {number} kind
   * @param {Place} place
   * @param {number} button
   */
  send(kind, { x, y }, button) {
    if (kind === kinds.press) this.program.point(kinds.move, x, y, left, false, false, false);
    this.program.point(kind, x, y, button, false, false, false);
  }
}
