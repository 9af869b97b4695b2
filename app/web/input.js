// The mouse, a pen and the keyboard, as the events of app/ui/input.hpp.
import { canvas, keys } from "./elements.js";
import { Fingers, kinds } from "./fingers.js";

/** @type {Record<string, string>} */
const keyNames = {
  " ": "Space", Escape: "Esc", ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down",
  PageUp: "Page Up", PageDown: "Page Down",
};

/**
 * A Latin layout's letters go by their meaning, and digits and any other letters by their place.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code }) {
  if (key in keyNames) return keyNames[key];
  if (key.length > 1) return key;
  const place = /^(?:Key|Digit)(.)$/.exec(code);
  return place && !/^[a-z]$/i.test(key) ? place[1] : key.toUpperCase();
}

/** @param {KeyboardEvent | MouseEvent} event */
function hasControl(event) {
  return (event.ctrlKey && !event.altKey) || event.metaKey;
}

export class Input {
  constructor() {
    this.hasPointer = false;
    this.pasted = "";
    this.lastPress = -Infinity;
    /** The pointer's own button, to the program's: left, right or middle. A pen's eraser is the right one. */
    this.buttons = new Map([[0, 0], [2, 1], [1, 2], [5, 1]]);
  }

  /** @param {Program} program */
  attach(program) {
    this.watchPointer(program);
    this.watchKeys(program);
    if (window === window.top) keys.focus();
  }

  /** @param {Program} program */
  watchPointer(program) {
    const fingers = new Fingers(program);
    /** @param {PointerEvent} event */
    const handle = (event) => {
      this.hasPointer = event.pointerType !== "touch" || event.buttons !== 0;
      if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
      if (event.type === "pointerup") keys.focus();
      if (event.pointerType === "touch") fingers.handle(event);
      else this.point(program, event);
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, handle);
    }
    canvas.addEventListener("pointerleave", () => { this.hasPointer = false; });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();  // which would take the focus from the keys
      keys.focus();
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as a wheel with Ctrl, in small steps.
      const isPinch = event.ctrlKey && event.deltaMode === 0 && Math.abs(event.deltaY) < 50;
      const notch = isPinch ? 20 : [120, 3, 1][event.deltaMode];
      program.wheel(-event.deltaX / notch, -event.deltaY / notch, event.shiftKey, hasControl(event) && !isPinch);
    }, { passive: false });
  }

  /**
   * @param {Program} program
   * @param {PointerEvent} event
   */
  point(program, event) {
    const between = event.getCoalescedEvents ? event.getCoalescedEvents() : [];
    for (const { clientX, clientY } of between.length > 0 ? between : [event]) {
      program.point(kinds.move, clientX, clientY, 0, event.shiftKey, hasControl(event), false);
    }
    const button = this.buttons.get(event.type === "pointercancel" ? 0 : event.button);
    if (button === undefined) return;
    // While one button is held, the others come as moves.
    const isPress = (event.buttons & [1, 4, 2, 8, 16, 32][event.button]) !== 0;
    const isDouble = event.timeStamp - this.lastPress < 350;
    if (isPress) this.lastPress = event.timeStamp;
    program.point(isPress ? kinds.press : kinds.release, event.clientX, event.clientY, button, event.shiftKey,
                  hasControl(event), isDouble);
  }

  /** @param {Program} program */
  watchKeys(program) {
    keys.addEventListener("keydown", (event) => {
      const name = nameOf(event);
      const control = hasControl(event);
      const isText = event.key.length === 1 && !control;
      // The clipboard is read in its own event. F11 and the keys that zoom stay the browser's.
      const isLeftAlone = control ? /^[-+=0V]$/.test(name) : name === "F11";
      if (event.isComposing || isLeftAlone || /^(Shift|Control|Alt|Meta|Dead|Unidentified|Process)/.test(name)) return;
      if (!isText) event.preventDefault();
      program.key(name, event.shiftKey, control, event.repeat);
    });
    const takeText = () => {
      for (const letter of keys.value) program.type(letter.codePointAt(0) || 0);
      keys.value = "";
    };
    keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || takeText());
    keys.addEventListener("compositionend", takeText);
    keys.addEventListener("paste", (event) => {
      event.preventDefault();
      this.pasted = event.clipboardData ? event.clipboardData.getData("text") : "";
      program.key("V", false, true, false);
    });
  }

  /**
   * The newer way to the clipboard is closed to most frames, and to pages without https.
   * @param {string} text
   */
  copy(text) {
    this.pasted = keys.value = text;
    keys.select();
    if (!document.execCommand("copy") && navigator.clipboard) navigator.clipboard.writeText(text).catch(() => null);
    keys.value = "";
  }

  /**
   * @param {boolean} isUnderPointer
   * @param {boolean} isActive
   */
  showTextInput(isUnderPointer, isActive) {
    canvas.style.cursor = isUnderPointer ? "text" : "";
    const mode = isActive ? "text" : "none";
    if (keys.inputMode !== mode) keys.inputMode = mode;
  }
}
