// Files in and out. None leaves the device.

import { Refused } from "../solver/errors";
import { byId, html } from "./dom";

const MAX_MEGABYTES = 64;

/** The text of a file in UTF-8, or in UTF-16 with its byte order mark. */
export async function readText(file: File): Promise<string> {
  const refused = (message: string) => new Refused({ message });
  if (file.size > MAX_MEGABYTES << 20) throw refused(`it has more than ${MAX_MEGABYTES} MB: use the command line`);
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  if (typeof reader.result !== "string") throw refused("the browser can't read it");
  // Different names could have become the same.
  if (reader.result.includes("\ufffd")) throw refused("it is not UTF-8 text: save it as that, and open it again");
  return reader.result;
}

/** A refusal, with the name of the file that was refused. Any other error is returned as it is. */
export function aboutFile(name: string, error: unknown): unknown {
  return error instanceof Refused ? new Refused({ message: `\`${name}\` was not opened: ${error.message}` }) : error;
}

/** Hands over a file that is dropped on the page, or picked through the button `open`. */
export function onFile(take: (file: File) => Promise<void>): void {
  const picker = html("input", { type: "file" });
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) void take(picker.files[0]);
    picker.value = "";
  });
  byId("open").addEventListener("click", () => picker.click());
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
