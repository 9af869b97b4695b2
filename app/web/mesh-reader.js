// Runs the module of reader.cpp, which is apart so that the first flow need not wait for it.

export class MeshReader {
  constructor() {
    /** @type {Reader | null} */
    this.reader = null;
    this.deadline = Infinity;
    /** @type {Promise<WebAssembly.Module> | null} */
    this.code = null;
  }

  /** Starts a fresh one, so that nothing is left of the last files. */
  async load() {
    let turns = 0;
    // The build has put a call of this into every loop and function.
    const watch = () => {
      turns = (turns + 1) & 0xFFFFF;
      if (turns === 0 && performance.now() > this.deadline) throw new Error("out of time");
    };
    const name = "./reader";
    this.code = this.code || fetch(`${name}.wasm`).then((got) => got.arrayBuffer()).then(WebAssembly.compile);
    this.code.catch(() => { this.code = null; });
    const [glue, code] = await Promise.all([import(`${name}.js`), this.code]);
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: WebAssembly.Instance, code: WebAssembly.Module) => void} receive
     */
    const instantiateWasm = async (imports, receive) => {
      receive(await WebAssembly.instantiate(code, { ...imports, watch: { log_execution: watch } }), code);
    };
    this.reader = await glue.default({ instantiateWasm });
  }

  /**
   * @param {Uint8Array} job
   * @param {number} seconds that it may take
   * @returns {Uint8Array | null} nothing if the reader fails
   */
  answer(job, seconds) {
    this.deadline = performance.now() + 1000 * seconds;
    try {
      return this.reader && this.reader.answer(job.slice());
    } catch (error) {
      this.reader = null;
      this.load();
      return null;
    } finally {
      this.deadline = Infinity;
    }
  }
}
