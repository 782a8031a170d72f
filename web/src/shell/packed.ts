// Data packed for a link.

export const CUT_SHORT = "it is damaged, perhaps cut short";

/** A short link can unpack to a thousand times its length. The rules of a 25x25 killer take some 20 kB. */
const MOST_BYTES = 8 << 20;

/** JSON in the zlib format, whose checksum shows damage, and then in the Base64 of URLs. */
export async function pack(value: unknown): Promise<string> {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(packed: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (mark) => mark.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    chunks.push(next.value);
    length += next.value.length;
    if (length > MOST_BYTES) throw new RangeError("the link holds too much");
  }
  return JSON.parse(await new Blob(chunks).text());
}
