// Unpacks the columns of ../../column.h.

/** @param {Column} column */
async function inflate(column) {
  const text = atob(column);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Reads varints as JFR has them: the ninth byte has eight bits. */
class Numbers {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  next() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      if (!(byte >= 128) || scale === 2 ** 56) return value + byte * scale;
      value += (byte - 128) * scale;
    }
  }

  /** All that are left. */
  rest() {
    const values = new Uint32Array(this.bytes.length - this.at);
    let count = 0;
    while (this.at < this.bytes.length) values[count++] = this.next();
    return values.subarray(0, count);
  }
}

/** @template {string} Name @param {Record<Name, Column>} packed @param {Name[]} names
 * @returns {Promise<Record<Name, Numbers>>} */
async function readNumbers(packed, names) {
  const read = names.map(async (name) => [name, new Numbers(await inflate(packed[name]))]);
  return Object.fromEntries(await Promise.all(read));
}

/** @param {Column} column */
async function readTexts(column) {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return decoder.decode(await inflate(column)).split("\0").slice(0, -1);
}

module.exports = { Numbers, readNumbers, readTexts };
