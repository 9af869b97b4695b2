// One video at a time, by WebCodecs.
import { mp4Of } from "./mp4.js";

/** H.264 in its High and Baseline profiles, which slides play, and else VP9. */
const codecs = ["avc1.640034", "avc1.420034", "vp09.00.51.08"];

export class Video {
  /** @param {import("./files.js").Files} files */
  constructor(files) {
    this.files = files;
    this.isPossible = "VideoEncoder" in window;
    this.isDone = false;
    this.failure = "";
    /** @type {Take | null} */
    this.take = null;
  }

  /**
   * @param {string} path
   * @param {number} width
   * @param {number} height
   * @param {number} fps
   */
  start(path, width, height, fps) {
    this.isDone = false;
    this.failure = "";
    this.take = new Take(path, width, height, fps, (error) => {
      this.failure = error.message;
      this.isDone = true;
    });
  }

  hasRoom() {
    return this.take !== null && this.take.waiting + this.take.encoder.encodeQueueSize < 4;
  }

  /** @param {Uint8Array} pixels */
  add(pixels) {
    if (this.take) this.take.add(pixels.slice());
  }

  finish() {
    const take = this.take;
    if (!take) return;
    take.next(async () => {
      await take.encoder.flush();
      take.encoder.close();
      if (take.track.samples.length === 0) throw new Error("it has no frames.");
      this.files.write(take.path, mp4Of(take.track));
      this.isDone = true;
    });
  }
}

class Take {
  /**
   * @param {string} path
   * @param {number} width
   * @param {number} height
   * @param {number} fps
   * @param {(error: Error) => void} fail
   */
  constructor(path, width, height, fps, fail) {
    this.path = path;
    this.fail = fail;
    this.size = { codedWidth: width, codedHeight: height };
    this.frames = 0;
    this.waiting = 0;
    /** @type {import("./mp4.js").Track} H.264 needs even sizes. */
    this.track = { width: width & ~1, height: height & ~1, fps, samples: [], avcConfig: null, colours: {} };
    this.encoder = new VideoEncoder({ output: (chunk, about) => this.keep(chunk, about), error: fail });
    this.work = this.configure().catch(fail);
  }

  async configure() {
    const { width, height, fps } = this.track;
    for (const codec of codecs) {
      const config = { codec, width, height, framerate: fps, bitrate: Math.max(5e5, width * height * fps / 4) };
      if ((await VideoEncoder.isConfigSupported(config)).supported) return this.encoder.configure(config);
    }
    throw new Error("it has no encoder for this size.");
  }

  /** @param {() => void | Promise<void>} step after those before it */
  next(step) {
    this.work = this.work.then(() => (this.encoder.state === "configured" ? step() : undefined)).catch(this.fail);
  }

  /** @param {Uint8Array} pixels */
  add(pixels) {
    const { width, height, fps } = this.track;
    const number = this.frames++;
    ++this.waiting;
    this.next(() => {
      const frame = new VideoFrame(pixels, {
        ...this.size, format: "RGBX", visibleRect: { x: 0, y: 0, width, height }, timestamp: Math.round(1e6 * number / fps),
      });
      this.encoder.encode(frame, { keyFrame: number % fps === 0 });
      frame.close();
      --this.waiting;
    });
  }

  /**
   * @param {EncodedVideoChunk} chunk
   * @param {EncodedVideoChunkMetadata | undefined} about
   */
  keep(chunk, about) {
    const config = about && about.decoderConfig;
    if (config && config.codec.startsWith("avc") && config.description) this.track.avcConfig = new Uint8Array(config.description);
    if (config && config.colorSpace) this.track.colours = config.colorSpace;
    const bytes = new Uint8Array(chunk.byteLength);
    chunk.copyTo(bytes);
    this.track.samples.push({ bytes, frame: Math.round(chunk.timestamp * this.track.fps / 1e6), isKey: chunk.type === "key" });
  }
}
