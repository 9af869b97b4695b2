// What the scripts get from elsewhere: the modules that Emscripten builds, and listing.js.

/** As main.cpp binds it. */
interface Program {
  frame(): void;
  work(): number;
  wake(): void;
  keepWork(): void;
  openings(): number;
  status(): string;
  open(name: string): void;
  complain(text: string): void;
  point(kind: number, x: number, y: number, button: number, shift: boolean, control: boolean, isDouble: boolean): void;
  wheel(x: number, y: number, shift: boolean, control: boolean): void;
  key(name: string, shift: boolean, control: boolean, isRepeat: boolean): void;
  type(letter: number): void;
}

interface Runtime {
  Program: new (link: string) => Program;
  roomForFiles(): Uint8Array;
  bench(link: string, threads: number): number;
  getExceptionMessage(exception: unknown): [type: string, message: string];
  ENV: Record<string, string>;
  FS: {
    chdir(path: string): void;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array;
    stat(path: string): { mode: number; mtime: Date };
    utime(path: string, read: number, written: number): void;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
  };
}

/** As reader.cpp binds it. */
interface Reader {
  answer(job: Uint8Array): Uint8Array;
}

interface WindowOrWorkerGlobalScope {
  listing: { edition: string; sizes: Record<string, number> };
  wakelab?: object;
}
