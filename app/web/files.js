// Files come into the program's own file system by the picker or a drop, and leave it as downloads.
import { picker } from "./elements.js";

const largestFile = 500e6;

/**
 * Of files that come together, a scene is opened, and the others are what it names. Likewise, a
 * mesh's buffers are only read through it.
 * @param {string[]} paths
 */
function toOpen(paths) {
  const scenes = paths.filter((path) => /\.toml$/i.test(path));
  return scenes.length > 0 ? scenes.slice(0, 1) : paths.filter((path) => paths.length === 1 || !/\.(bin|mtl)$/i.test(path));
}

export class Files {
  /** @param {import("./mesh-reader.js").MeshReader} meshReader */
  constructor(meshReader) {
    this.meshReader = meshReader;
    /** @type {Runtime["FS"] | null} */
    this.system = null;
    /** @type {string[] | null} */
    this.picked = null;
    this.arrivals = 0;
  }

  /**
   * @param {Runtime["FS"]} system
   * @param {(path: string) => void} open
   * @param {(text: string) => void} complain
   */
  attach(system, open, complain) {
    this.system = system;
    system.mkdirTree("/downloads");
    system.chdir("/downloads");
    picker.addEventListener("change", async () => {
      const files = [...(picker.files || [])];
      picker.value = "";
      this.picked = await this.take(files, complain);
    });
    picker.addEventListener("cancel", () => { this.picked = []; });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => {
      event.preventDefault();
      if (event.dataTransfer) (await this.take([...event.dataTransfer.files], complain)).forEach(open);
    });
  }

  /**
   * @param {File[]} files
   * @param {(text: string) => void} complain
   * @returns {Promise<string[]>} the paths to open
   */
  async take(files, complain) {
    const system = /** @type {Runtime["FS"]} */ (this.system);
    const folder = `/files/${++this.arrivals}`;
    system.mkdirTree(folder);
    await this.meshReader.load();
    for (const file of files) {
      const bytes = file.size > largestFile ? null : await file.arrayBuffer().catch(() => null);
      if (!bytes) {
        const limit = `a page takes files of up to ${largestFile / 1e6} MB`;
        complain(`${file.name}: ${file.size > largestFile ? limit : "the browser cannot read it"}.`);
        return [];
      }
      system.writeFile(`${folder}/${file.name}`, new Uint8Array(bytes), { canOwn: true });
    }
    return toOpen(files.map((file) => `${folder}/${file.name}`));
  }

  pick() {
    this.picked = null;
    picker.click();
  }

  /** @returns {string[] | null} nothing until the user has answered */
  takePicked() {
    const picked = this.picked;
    this.picked = null;
    return picked;
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  write(path, bytes) {
    if (this.system) this.system.writeFile(path, bytes, { canOwn: true });
  }

  /** @param {string} path */
  download(path) {
    if (!this.system) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.system.readFile(path)]));
    link.download = path.slice(path.lastIndexOf("/") + 1);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  }
}
