// The problem: its text, the file that it came from, and how it is to be read.

import type { ProblemFile } from "excover";

import { byId, enable, setText } from "../shell/dom";
import { decode, readBytes } from "../shell/files";
import { tell } from "../shell/notice";
import { recall, remember } from "../shell/preferences";
import { number } from "../shell/words";
import { Refused } from "../solver/errors";
import { type Format, looksLikeJson } from "../solver/formats";
import { EXAMPLES, HELP } from "./examples";
import { Field } from "./field";
import {
  getSettings,
  onSettingsChange,
  readerOptions,
  setSettings,
  type Settings,
  showSettings,
  UNSET,
} from "./settings";

/** Where a text came from. It is forgotten once the text is edited. */
interface Origin {
  name?: string;
  /** The file's contents, so that another encoding can be tried, and whether they are text in the one chosen. */
  bytes?: Uint8Array;
  encoding?: string;
  garbled?: boolean;
  /** Why there is no text. */
  refusal?: string;
}

interface Contents {
  text: string;
  /** Any format that is not known is DLX. */
  format: string;
  settings?: Settings;
  origin?: Origin;
}

const [formats, encodings] = ["format", "encoding"].map((id) => byId<HTMLSelectElement>(id));

function decoded(name: string | undefined, bytes: Uint8Array, encoding: string): Pick<Contents, "text" | "origin"> {
  const text = decode(bytes, encoding);
  // Garbled text shows where the trouble is. A file with zero bytes has nothing to show.
  const shown = text ?? (bytes.includes(0) ? "" : new TextDecoder(encoding).decode(bytes));
  return { text: shown, origin: { name, bytes, encoding, garbled: text === undefined } };
}

export class Source {
  readonly field = new Field({ edit: () => this.edited(), replace: (text) => this.paste(text) });
  private origin: Origin = {};

  constructor(private readonly onChange: () => void) {
    onSettingsChange(() => this.changed());
    formats.addEventListener("change", () => this.changed());
    encodings.addEventListener("change", () => {
      this.load({ ...this.contents, ...decoded(this.origin.name, this.origin.bytes!, encodings.value) });
    });
  }

  get format(): Format {
    return formats.value as Format;
  }

  set format(format: Format) {
    formats.value = format;
    this.changed();
  }

  /** Whether there is a text to read. If not, `problem` throws or gives what the package is sure to refuse. */
  get isText(): boolean {
    return !this.origin.refusal && !this.origin.garbled;
  }

  get isEmpty(): boolean {
    return this.isText && this.origin.name === undefined && this.field.text === "";
  }

  get problem(): ProblemFile {
    const { refusal, garbled, bytes, encoding } = this.origin;
    if (refusal) throw new Refused({ message: refusal });
    // The reader of tables says where the bytes are no text, or that they are a workbook or an archive.
    if (garbled) return { text: bytes!, format: "csv", ...(encoding !== "utf-8" && { encoding }) };
    return this.written;
  }

  /** The text in the field, and how it is to be read. */
  get written(): ProblemFile & { text: string } {
    return { text: this.field.text, format: this.format, ...readerOptions(this.format) };
  }

  /** The name of the file that the text is that of. */
  get fileName(): string | undefined {
    return this.origin.name;
  }

  /** Starts with what this tab had before it was reloaded. */
  begin(): void {
    const [first] = Object.values(EXAMPLES);
    const [text, format, about] = ["problem", "format", "problem about"].map((name) => recall(name, "sessionStorage"));
    const { name, settings, lost } = JSON.parse(about ?? "{}") as {
      name?: string;
      settings?: Settings;
      lost?: boolean;
    };
    const refusal = lost ? "the browser could not keep it through a reload: open or paste it again" : undefined;
    this.load({ text: text ?? first.text, format: format ?? first.format, settings, origin: { name, refusal } });
  }

  /** Loads other text, and offers to bring back what the user had. */
  replace(contents: Contents): void {
    const old = this.contents;
    this.load(contents);
    if (!old.text.trim() || Object.values(EXAMPLES).some((example) => example.text === old.text)) return;
    const what = this.isEmpty ? "cleared" : "replaced";
    tell(`The problem was ${what}.`, { label: "Undo", run: () => this.load(old) });
  }

  async open(file: File): Promise<void> {
    const { name } = file;
    const format = name.split(".").at(-1)!.toLowerCase();
    try {
      this.replace({ format, ...decoded(name, await readBytes(file), "utf-8") });
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.replace({ format, text: "", origin: { name, refusal: error.message } });
    }
  }

  private get contents(): Contents {
    return { text: this.field.text, format: this.format, settings: getSettings(), origin: this.origin };
  }

  /** Pasted text has no extension to go by. The menu shows what it is taken for, and can be changed. */
  private paste(text: string): void {
    const otherwise = this.format === "json" ? "dlx" : this.format;
    this.replace({ text, format: looksLikeJson(text) ? "json" : otherwise });
  }

  private load({ text, format, settings = UNSET, origin = {} }: Contents): void {
    this.origin = origin;
    this.field.show(text, Boolean(origin.garbled));
    formats.value = format;
    formats.value ||= "dlx";
    encodings.value = origin.encoding ?? "utf-8";
    setSettings(settings);
    this.changed();
  }

  private edited(): void {
    this.origin = {};
    this.changed();
  }

  private changed(): void {
    const { field, format, origin } = this;
    const length = number(field.text.length);
    const long = `This is a part of ${length} characters, too many to edit here. All of them are searched.`;
    setText(byId("help"), field.isPartial ? long : `${HELP[format]} Paste a problem, or drop a file.`);
    setText(byId("file"), origin.name ?? "");
    encodings.closest("label")!.hidden = !origin.bytes;
    showSettings(format);
    enable({ clear: !this.isEmpty, solve: !this.isEmpty, count: !this.isEmpty });
    this.keep();
    this.onChange();
  }

  /** Keeps the problem for a reload, or else the fact that there was one. Browsers have room for a few megabytes. */
  private keep(): void {
    const lost = !(this.isText && remember("problem", this.field.text, "sessionStorage"));
    if (lost) remember("problem", "", "sessionStorage");
    remember("format", this.format, "sessionStorage");
    const about = { name: this.origin.name, settings: getSettings(), lost };
    remember("problem about", JSON.stringify(about), "sessionStorage");
  }
}
