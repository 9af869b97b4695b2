// The parts of index.html.
export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("canvas"));
export const keys = /** @type {HTMLTextAreaElement} */ (document.getElementById("keys"));
export const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
export const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
export const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
export const message = /** @type {HTMLElement} */ (document.getElementById("message"));
