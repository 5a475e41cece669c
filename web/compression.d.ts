// Debian's TypeScript 4.8 is older than this part of the DOM.
declare class DecompressionStream extends TransformStream<Uint8Array, Uint8Array> {
  constructor(format: 'gzip');
}
