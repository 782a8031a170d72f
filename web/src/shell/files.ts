// Files in and out. None leaves the device.

import { Refused } from "../solver/errors";
import { byId, html } from "./dom";

const MAX_MEGABYTES = 64;
const MARKED: Partial<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be", "239,187": "utf-8" };

export async function readBytes(file: File): Promise<Uint8Array> {
  if (file.size > MAX_MEGABYTES << 20) {
    throw new Refused({ message: `it has more than ${MAX_MEGABYTES} MB: use the command line` });
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Refused({ message: "the browser can't read it" });
  }
}

/** The text in an encoding, or in the one that its byte order mark names. Nothing if the bytes are no such text. */
export function decode(bytes: Uint8Array, encoding = "utf-8"): string | undefined {
  try {
    return new TextDecoder(MARKED[bytes.subarray(0, 2).join()] ?? encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function textOf(bytes: Uint8Array): string {
  const text = decode(bytes);
  if (text === undefined) throw new Refused({ message: "it is not UTF-8 text: save it as that, and open it again" });
  return text;
}

/** A refusal, with the name of the file that was refused. Any other error is returned as it is. */
export function aboutFile(name: string, error: unknown): unknown {
  return error instanceof Refused ? new Refused({ message: `\`${name}\` was not opened: ${error.message}` }) : error;
}

/** A function that lets the user pick a file, and hands it over. */
export function filePicker(take: (file: File) => Promise<void>): () => void {
  const picker = html("input", { type: "file" });
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) void take(picker.files[0]);
    picker.value = "";
  });
  return () => picker.click();
}

/** Hands over a file that is dropped on the page, or picked through the button `open`. */
export function onFile(take: (file: File) => Promise<void>): void {
  byId("open").addEventListener("click", filePicker(take));
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    void take(file);
  });
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
