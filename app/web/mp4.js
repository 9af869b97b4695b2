// An MP4 file of one video track, with its index at the front (ISO/IEC 14496-12 and -15, and the WebM
// project's binding of VP9). A browser encodes frames, but puts them in a file only at the pace of a clock.

/**
 * @typedef {object} Track
 * @property {number} width
 * @property {number} height
 * @property {number} fps
 * @property {{bytes: Uint8Array, frame: number, isKey: boolean}[]} samples in the order of decoding
 * @property {Uint8Array | null} avcConfig without which it is VP9
 * @property {VideoColorSpaceInit} colours
 */

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const all = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => {
    all.set(part, at);
    return at + part.length;
  }, 0);
  return all;
}

/** @param {number[]} values */
const words = (values) => Uint8Array.from(values.flatMap((value) => [value >>> 24, value >>> 16, value >>> 8, value]));
/** @param {number[]} values */
const halves = (values) => Uint8Array.from(values.flatMap((value) => [value >>> 8, value]));
/** @param {number} count */
const zeros = (count) => new Uint8Array(count);
/** @param {string} letters */
const text = (letters) => new TextEncoder().encode(letters);

/**
 * @param {string} type
 * @param {Uint8Array[]} parts
 */
function box(type, ...parts) {
  const contents = joined(parts);
  return joined([words([8 + contents.length]), text(type), contents]);
}

/** @param {Track} track */
function description({ width, height, avcConfig, colours }) {
  // The codes are those of ITU-T H.273.
  const primaries = colours.primaries === "smpte170m" ? 6 : 1;
  const transfer = { bt709: 1, smpte170m: 6, "iec61966-2-1": 13 }[colours.transfer || "bt709"];
  const matrix = colours.matrix === "bt709" ? 1 : 6;
  const isFull = colours.fullRange ? 1 : 0;
  const config = avcConfig ? box("avcC", avcConfig) :
    box("vpcC", words([1 << 24]), Uint8Array.of(0, 51, 0x82 | isFull, primaries, transfer, matrix, 0, 0));
  return box(avcConfig ? "avc1" : "vp09", zeros(6), halves([1]), zeros(16), halves([width, height, 72, 0, 72, 0, 0, 0, 1]),
             zeros(32), halves([24, 0xFFFF]), config,
             box("colr", text("nclx"), halves([primaries, transfer, matrix]), Uint8Array.of(isFull << 7)));
}

/**
 * @param {Track} track
 * @param {number} start of the samples in the file
 */
function index(track, start) {
  const { width, height, fps, samples } = track;
  const count = samples.length;
  const keys = samples.flatMap((sample, n) => (sample.isKey ? [n + 1] : []));
  const delays = samples.map((sample, n) => sample.frame - n);
  const identity = words([1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30]);
  const table = box("stbl",
    box("stsd", words([0, 1]), description(track)),
    box("stts", words([0, 1, count, 1])),
    delays.some(Boolean) ? box("ctts", words([1 << 24, count]), words(delays.flatMap((delay) => [1, delay]))) : zeros(0),
    box("stss", words([0, keys.length]), words(keys)),
    box("stsc", words([0, 1, 1, count, 1])),
    box("stsz", words([0, 0, count]), words(samples.map((sample) => sample.bytes.length))),
    box("stco", words([0, 1, start])));
  const media = box("mdia",
    box("mdhd", words([0, 0, 0, fps, count]), halves([0x55C4, 0])),
    box("hdlr", zeros(8), text("vide"), zeros(13)),
    box("minf", box("vmhd", words([1, 0, 0])), box("dinf", box("dref", words([0, 1]), box("url ", words([1])))), table));
  return box("moov",
    box("mvhd", words([0, 0, 0, fps, count, 1 << 16, 1 << 24, 0, 0]), identity, zeros(24), words([2])),
    box("trak", box("tkhd", words([3, 0, 0, 1, 0, count]), zeros(16), identity, halves([width, 0, height, 0])), media));
}

/** @param {Track} track */
export function mp4Of(track) {
  const brands = box("ftyp", text("isom"), zeros(4), text("isomiso4mp41"));
  const data = track.samples.map((sample) => sample.bytes);
  const start = brands.length + index(track, 0).length + 8;
  return joined([brands, index(track, start), words([data.reduce((sum, part) => sum + part.length, 8)]), text("mdat"), ...data]);
}
