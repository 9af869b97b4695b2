// The part of WebCodecs that video.js uses, which Debian 12's TypeScript does not know.

interface EncodedVideoChunk {
  type: "key" | "delta";
  timestamp: number;
  byteLength: number;
  copyTo(bytes: Uint8Array): void;
}

interface EncodedVideoChunkMetadata {
  decoderConfig?: { codec: string; description?: ArrayBuffer; colorSpace?: VideoColorSpaceInit };
}

declare class VideoFrame {
  constructor(pixels: Uint8Array, options: object);
  close(): void;
}

declare class VideoEncoder {
  static isConfigSupported(config: object): Promise<{ supported: boolean }>;
  constructor(calls: {
    output: (chunk: EncodedVideoChunk, about?: EncodedVideoChunkMetadata) => void;
    error: (error: Error) => void;
  });
  state: "unconfigured" | "configured" | "closed";
  encodeQueueSize: number;
  configure(config: object): void;
  encode(frame: VideoFrame, options: { keyFrame: boolean }): void;
  flush(): Promise<void>;
  close(): void;
}
