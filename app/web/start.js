// Checks the browser, loads the program that suits it, and runs it.
import { cover, message, progress } from "./elements.js";
import { Page } from "./page.js";
import { Store } from "./store.js";

/** A module that declares one function type, which returns a SIMD value. */
const simdProbe = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

/** @returns {{lack: string, renderer: string}} what is missing, if anything, and what draws */
function examineBrowser() {
  if (!("WebAssembly" in window)) return { lack: "WebAssembly", renderer: "" };
  if (!WebAssembly.validate(new Uint8Array(simdProbe)) || !("Exception" in WebAssembly)) {
    return { lack: "WebAssembly with SIMD and exceptions", renderer: "" };
  }
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return { lack: "WebGL 2", renderer: "" };
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  return {
    lack: gl.getExtension("EXT_color_buffer_float") ? "" : "WebGL 2 with floating-point pictures",
    renderer: gl.getParameter(names ? names.UNMASKED_RENDERER_WEBGL : gl.RENDERER),
  };
}

/** @param {string} text */
function giveUp(text) {
  cover.hidden = false;
  progress.hidden = true;
  message.textContent = text;
}

/**
 * Threads need two headers, which the service worker adds where the server does not. That takes one
 * reload, and works only outside a frame.
 * @returns {Promise<boolean>} whether the page is being reloaded
 */
async function enlistWorker() {
  const isNew = !navigator.serviceWorker.controller;
  const takesOver = new Promise((resolve) => {
    navigator.serviceWorker.addEventListener("controllerchange", () => resolve(true));
    // One that is active already has been bypassed, by a forced reload or by a browser that is starting.
    const isReload = performance.getEntriesByType("navigation").some((entry) => entry.toJSON().type === "reload");
    navigator.serviceWorker.register("offline.js", { updateViaCache: "none" })
      .then(({ active }) => active && active.state === "activated" && resolve(!isReload), () => resolve(false));
    setTimeout(() => resolve(false), 8000);
  });
  if (!isNew || !(await takesOver) || crossOriginIsolated || window !== window.top) return false;
  // Chromium keeps this page although it is reloaded, and shows it again at the user's own reload.
  addEventListener("pageshow", () => location.reload());
  location.reload();
  return true;
}

/**
 * @param {string} name
 * @returns {Promise<ArrayBuffer>} the file, whose coming the progress bar shows
 */
async function download(name) {
  const response = await fetch(name);
  if (!response.ok || !response.body) throw new Error(`the server did not send ${name}`);
  const reader = response.body.getReader();
  const parts = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    parts.push(part.value);
    progress.value += part.value.length;
  }
  return new Blob(parts).arrayBuffer();
}

/** @param {unknown} error */
function stopOn(error) {
  const cause = error instanceof Error ? error.message : String(error);
  giveUp(`Wakelab has stopped: ${cause.replace(/\.$/, "")}. Reload the page, which will offer you any unsaved work.`);
}

async function start() {
  const { lack, renderer } = examineBrowser();
  if (lack) {
    giveUp(`Wakelab needs ${lack}, which this browser lacks or has turned off. ` +
           "A recent Chrome, Edge, Firefox or Safari should have it.");
    return;
  }
  // A private window or a frame may refuse a worker, and the page then does without.
  if (await enlistWorker().catch(() => false)) return;

  const kind = crossOriginIsolated ? "threads" : "single";
  progress.max = self.listing.sizes[`${kind}.wasm`] + self.listing.sizes["files.bin"];
  progress.value = 0;
  const [factory, wasmBinary, files, store] =
      await Promise.all([import(`./${kind}.js`), download(`${kind}.wasm`), download("files.bin"), Store.open()]);
  const page = new Page(renderer, store, stopOn);
  /** @type {Runtime} */
  const runtime = await factory.default({ wasmBinary, page, preRun: Page.prepare });
  runtime.roomForFiles().set(new Uint8Array(files));
  await page.run(runtime);
  cover.hidden = true;
  window.wakelab = page;
  if (navigator.serviceWorker && navigator.serviceWorker.controller) {
    navigator.serviceWorker.controller.postMessage("keep all");
  }
}

start().catch(stopOn);
