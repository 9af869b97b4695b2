// What the program asks of the page, and the loop that runs it.
import { canvas } from "./elements.js";
import { Files } from "./files.js";
import { Input } from "./input.js";
import { MeshReader } from "./mesh-reader.js";
import { Video } from "./video.js";

export class Page {
  /**
   * @param {string} renderer
   * @param {import("./store.js").Store} store
   * @param {(error: unknown) => void} onFailure
   */
  constructor(renderer, store, onFailure) {
    this.renderer = renderer;
    this.store = store;
    this.onFailure = onFailure;
    this.canvas = canvas;
    this.density = 1;
    this.isTouched = matchMedia("(pointer: coarse)").matches;
    this.meshReader = new MeshReader();
    this.files = new Files(this.meshReader);
    this.video = new Video(this.files);
    this.input = new Input();
    this.wantsFullScreen = false;
    this.hasStopped = false;
    /** The address's link that was last followed, and the number of the opening that it gave. */
    this.link = { hash: location.hash, opening: 1 };
    /** @type {Program | null} */
    this.program = null;
    /** @type {Runtime["bench"] | null} For the console. */
    this.bench = null;
  }

  /** Of the controls. Fingers need larger ones, but the tool bar must fit a phone's width. */
  get scale() {
    return Math.max(0.5, Math.min(this.isTouched ? 1.15 : 1, canvas.clientWidth / 560));
  }

  /** @param {Runtime} runtime before the program reads its environment */
  static prepare(runtime) {
    runtime.ENV.WAKELAB_SITE = location.origin + location.pathname;
  }

  /** @param {Runtime} runtime */
  async run(runtime) {
    this.store.attach(runtime.FS);
    this.fitCanvas();
    // A mesh may come at once in a link that carries its scene, or in unsaved work.
    const hasWork = [...this.store.times.keys()].some((path) => path.endsWith(".toml"));
    if (hasWork || location.hash.startsWith("#scene=")) await this.meshReader.load();
    const program = this.guard(runtime, () => new runtime.Program(location.hash));
    this.program = program;
    this.bench = runtime.bench;
    /** @param {(program: Program) => void} action */
    const call = (action) => this.hasStopped || this.guard(runtime, () => action(program));
    this.files.attach(runtime.FS, (path) => call(() => program.open(path)), (text) => call(() => program.complain(text)));
    this.input.attach(program);
    addEventListener("hashchange", () => this.meshReader.load().then(() => {
      this.link = { hash: location.hash, opening: program.openings() + 1 };
      if (location.hash) call(() => program.open(location.hash));
    }));
    addEventListener("pagehide", () => call(() => this.keepWork()));
    document.addEventListener("visibilitychange", () => call(() => this.keepWork()));
    canvas.addEventListener("webglcontextlost", () => call(() => {
      this.keepWork();
      throw new Error("the browser has taken its graphics away");
    }));
    this.loop(call);
    if (!this.meshReader.reader) this.meshReader.load().catch(() => null);  // for a link that is pasted
  }

  /**
   * @template T
   * @param {Runtime} runtime
   * @param {() => T} action
   * @returns {T} and whatever it throws ends the program
   */
  guard(runtime, action) {
    try {
      return action();
    } catch (error) {
      const failure = error instanceof Error ? error : new Error(runtime.getExceptionMessage(error)[1]);
      this.hasStopped = true;
      this.onFailure(failure);
      throw failure;
    }
  }

  /**
   * Without threads, the flow gets the time between the frames. A message comes back at once, where a
   * timer would take 4 ms.
   * @param {(action: (program: Program) => void) => void} call
   */
  loop(call) {
    const channel = new MessageChannel();
    let isWorking = false;
    channel.port1.onmessage = () => call((program) => {
      const rest = program.work();
      isWorking = rest < 0.008 && !document.hidden;
      if (isWorking && rest > 0) setTimeout(() => channel.port2.postMessage(null), 1000 * rest);
      if (isWorking && rest <= 0) channel.port2.postMessage(null);
    });
    const frame = () => call((program) => {
      if (this.fitCanvas()) program.wake();
      program.frame();
      // Once another scene is open, a reload or a shared address must not give the link's.
      if (location.hash && location.hash === this.link.hash && program.openings() > this.link.opening) {
        history.replaceState(null, "", location.pathname + location.search);
      }
      if (!isWorking) channel.port2.postMessage(null);
      isWorking = true;
      requestAnimationFrame(frame);
    });
    requestAnimationFrame(frame);
  }

  /** @returns {boolean} whether its size has changed, which clears it */
  fitCanvas() {
    this.density = Math.min(devicePixelRatio, 2);
    const width = Math.round(canvas.clientWidth * this.density);
    const height = Math.round(canvas.clientHeight * this.density);
    if (width === canvas.width && height === canvas.height) return false;
    Object.assign(canvas, { width, height });
    return true;
  }

  keepWork() {
    if (this.program) this.program.keepWork();
    this.store.sync();
  }

  /** @returns {object | null} what `--status` writes on the desktop */
  status() {
    return this.program && JSON.parse(this.program.status());
  }

  /** @param {boolean} isWanted */
  setFullScreen(isWanted) {
    if (isWanted === this.wantsFullScreen) return;
    this.wantsFullScreen = isWanted;
    // A frame that is refused the screen still presents, within its own bounds.
    if (isWanted && document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => null);
    if (!isWanted && document.fullscreenElement) document.exitFullscreen();
  }

  /** @param {string} path */
  download(path) {
    this.files.download(path);
  }

  /**
   * @param {Uint8Array} job
   * @param {number} seconds
   */
  readMesh(job, seconds) {
    return this.meshReader.answer(job, seconds);
  }

  /** @param {string} path */
  lock(path) {
    return this.store.lock(path);
  }

  /** @param {number} key */
  unlock(key) {
    this.store.unlock(key);
  }
}
