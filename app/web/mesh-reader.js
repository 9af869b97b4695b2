// Runs the module of reader.cpp, which is loaded only when a file is about to be read.

export class MeshReader {
  constructor() {
    /** @type {Reader | null} */
    this.reader = null;
    this.deadline = Infinity;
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
    const [glue, bytes] = await Promise.all([import(`${name}.js`), fetch(`${name}.wasm`).then((got) => got.arrayBuffer())]);
    /**
     * @param {WebAssembly.Imports} imports
     * @param {(instance: WebAssembly.Instance, code: WebAssembly.Module) => void} receive
     */
    const instantiateWasm = async (imports, receive) => {
      const { instance, module } = await WebAssembly.instantiate(bytes, { ...imports, watch: { log_execution: watch } });
      receive(instance, module);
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
      return null;
    } finally {
      this.deadline = Infinity;
    }
  }
}
