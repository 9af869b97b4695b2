// Keeps the program's folder /kept in IndexedDB. Only what this tab has changed is written, so tabs
// do not undo each other's work.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @typedef {{path: string, time: number, bytes: Uint8Array}} Entry */

export class Store {
  /**
   * @param {IDBDatabase | null} database
   * @param {Entry[]} entries
   * @param {(string | undefined)[]} taken the locks that other tabs hold
   */
  constructor(database, entries, taken) {
    this.database = database;
    this.entries = entries;
    this.taken = taken;
    /** @type {Map<string, number>} when each file that is in the database was last written */
    this.times = new Map();
    /** @type {(() => void)[]} */
    this.releases = [];
    /** @type {Runtime["FS"] | null} */
    this.system = null;
  }

  /** A browser may refuse a frame its storage, and nothing is kept then. */
  static async open() {
    try {
      const opening = indexedDB.open("wakelab", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
      const database = await resultOf(opening);
      const entries = await resultOf(database.transaction("files").objectStore("files").getAll());
      const held = navigator.locks ? (await navigator.locks.query()).held : null;
      return new Store(database, entries, (held || []).map((lock) => lock.name));
    } catch (error) {
      return new Store(null, [], []);
    }
  }

  /** @param {Runtime["FS"]} system */
  attach(system) {
    this.system = system;
    system.mkdirTree("/kept");
    for (const { path, time, bytes } of this.entries.splice(0)) {
      system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      system.writeFile(path, bytes, { canOwn: true });
      system.utime(path, time, time);
      this.times.set(path, time);
    }
    setInterval(() => this.sync(), 250);
  }

  /**
   * @param {Runtime["FS"]} system
   * @param {string} path
   * @returns {[string, number][]} each whole file in or at it, and when it was written
   */
  static list(system, path) {
    const { mode, mtime } = system.stat(path);
    if (!system.isDir(mode)) return path.endsWith(".part") ? [] : [[path, mtime.getTime()]];
    return system.readdir(path).slice(2).flatMap((name) => Store.list(system, `${path}/${name}`));
  }

  sync() {
    const system = this.system;
    if (!this.database || !system) return;
    const now = new Map(Store.list(system, "/kept"));
    const changed = [...now].filter(([path, time]) => this.times.get(path) !== time);
    const gone = [...this.times.keys()].filter((path) => !now.has(path));
    this.times = now;
    if (changed.length + gone.length === 0) return;
    const transaction = this.database.transaction("files", "readwrite");
    for (const path of gone) transaction.objectStore("files").delete(path);
    for (const [path, time] of changed) transaction.objectStore("files").put({ path, time, bytes: system.readFile(path) });
    transaction.commit();
  }

  /**
   * @param {string} path
   * @returns {number} a key for `unlock`, or 0 if another tab held it when this one started
   */
  lock(path) {
    if (this.taken.includes(path)) return 0;
    const released = new Promise((resolve) => this.releases.push(() => resolve(null)));
    if (navigator.locks && this.database) navigator.locks.request(path, () => released);
    return this.releases.length;
  }

  /** @param {number} key */
  unlock(key) {
    if (key > 0) this.releases[key - 1]();
  }
}
