// The problem: its text, the file that it came from, and how it is to be read.

import type { FileContents, ProblemFile } from "excover";

import { byId, enable, html, setText } from "../shell/dom";
import { decode, readBytes } from "../shell/files";
import { tell } from "../shell/notice";
import { recall, remember } from "../shell/preferences";
import { number } from "../shell/words";
import { Refused } from "../solver/errors";
import { type Format, looksLikeJson } from "../solver/formats";
import { ColumnControls, type Meaning, NO_MEANING } from "./columns";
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
import { isArchive, openSheet, openWorkbook, type Workbook } from "./workbook";

/** Where a text came from. All but its workbook and sheet is forgotten once the text is edited. */
interface Origin {
  name?: string;
  /** The file's contents, so that another encoding can be tried, and whether they are text in the one chosen. */
  bytes?: Uint8Array;
  encoding?: string;
  garbled?: boolean;
  workbook?: Workbook;
  sheet?: string;
  /** Why there is no text. */
  refusal?: string;
}

export interface Contents {
  text: string;
  /** Any format that is not known is DLX. */
  format: string;
  settings?: Settings;
  meaning?: Meaning;
  origin?: Origin;
}

const [formats, encodings, sheets] = ["format", "encoding", "sheet"].map((id) => byId<HTMLSelectElement>(id));

function decoded(name: string | undefined, bytes: Uint8Array, encoding: string): Pick<Contents, "text" | "origin"> {
  const text = decode(bytes, encoding);
  // Garbled text shows where the trouble is. A file with zero bytes has nothing to show.
  const shown = text ?? (bytes.includes(0) ? "" : new TextDecoder(encoding).decode(bytes));
  return { text: shown, origin: { name, bytes, encoding, garbled: text === undefined } };
}

/** What `read` gives, or else an empty text with the reason why the file was refused. */
async function orRefusal(origin: Origin, read: () => Promise<Contents>): Promise<Contents> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { format: "csv", text: "", origin: { ...origin, refusal: error.message } };
  }
}

function ofSheet(workbook: Workbook, sheet: string): Promise<Contents> {
  const origin = { name: workbook.name, workbook, sheet };
  return orRefusal(origin, async () => ({ text: (await openSheet(workbook, sheet)).text, format: "tsv", origin }));
}

async function ofFile(file: File): Promise<Contents> {
  const { name } = file;
  const bytes = await readBytes(file);
  if (!isArchive(bytes)) return { format: name.split(".").at(-1)!.toLowerCase(), ...decoded(name, bytes, "utf-8") };
  const workbook = await openWorkbook(name, bytes);
  return ofSheet(workbook, workbook.sheets[0]);
}

export class Source {
  readonly field = new Field({ edit: () => this.edited(), replace: (text) => this.paste(text) });
  readonly columns = new ColumnControls(() => this.changed());
  private origin: Origin = {};

  /** `onChange` is told whether it is another problem altogether. */
  constructor(private readonly onChange: (isReplaced: boolean) => void) {
    onSettingsChange(() => this.changed());
    formats.addEventListener("change", () => this.changed());
    encodings.addEventListener("change", () => {
      this.load({ ...this.snapshot, ...decoded(this.origin.name, this.origin.bytes!, encodings.value) });
    });
    sheets.addEventListener("change", () => {
      void ofSheet(this.origin.workbook!, sheets.value).then((contents) => this.replace(contents));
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

  get isTable(): boolean {
    return this.isText && (this.format === "csv" || this.format === "tsv");
  }

  get isList(): boolean {
    return this.isTable && this.columns.meaning.layout === "list";
  }

  get isEmpty(): boolean {
    return this.isText && this.origin.name === undefined && this.field.text === "";
  }

  get problem(): ProblemFile {
    const { refusal, garbled, bytes, encoding } = this.origin;
    if (refusal) throw new Refused({ message: refusal });
    // The reader of tables says where the bytes are no text, or that they are a workbook or an archive.
    if (garbled) return { text: bytes!, format: "csv", ...(encoding !== "utf-8" && { encoding }) };
    return { ...this.written, ...this.contents, ...(this.isTable && this.columns.options) };
  }

  /** The text in the field. That of a workbook is a sheet for as long as it is read as TSV. */
  get contents(): FileContents {
    const { sheet } = this.origin;
    const isSheet = sheet !== undefined && this.format === "tsv";
    return { text: this.field.text, ...(isSheet ? { format: "sheet", sheet } : { format: this.format }) };
  }

  /** The text in the field, with the settings for what it leaves open. */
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
    const { name, sheet, settings, meaning, lost } = JSON.parse(about ?? "{}") as {
      name?: string;
      sheet?: string;
      settings?: Settings;
      meaning?: Meaning;
      lost?: boolean;
    };
    const refusal = lost ? "the browser could not keep it through a reload: open or paste it again" : undefined;
    this.load({
      text: text ?? first.text,
      format: format ?? first.format,
      settings,
      meaning,
      origin: { name, sheet, refusal },
    });
  }

  /** Loads other text, and offers to bring back what the user had. */
  replace(contents: Contents): void {
    const old = this.snapshot;
    this.load(contents);
    if (!old.text.trim() || Object.values(EXAMPLES).some((example) => example.text === old.text)) return;
    const what = this.isEmpty ? "cleared" : "replaced";
    tell(`The problem was ${what}.`, { label: "Undo", run: () => this.load(old) });
  }

  async open(file: File): Promise<void> {
    this.replace(await orRefusal({ name: file.name }, () => ofFile(file)));
  }

  /** Goes over to a list, if it is a table that looks like one and the user has not chosen. Returns whether it did. */
  tryList(): boolean {
    if (!this.isTable || !this.columns.tryList()) return false;
    this.showHelp();
    this.keep();
    return true;
  }

  private get snapshot(): Contents {
    const { field, format, columns, origin } = this;
    return { text: field.text, format, settings: getSettings(), meaning: columns.meaning, origin };
  }

  /** Pasted text has no extension to go by. The menu shows what it is taken for, and can be changed. */
  private paste(text: string): void {
    const otherwise = this.format === "json" ? "dlx" : this.format;
    this.replace({ text, format: looksLikeJson(text) ? "json" : otherwise });
  }

  private load({ text, format, settings = UNSET, meaning = NO_MEANING, origin = {} }: Contents): void {
    this.origin = origin;
    this.field.show(text, Boolean(origin.garbled));
    formats.value = format;
    formats.value ||= "dlx";
    encodings.value = origin.encoding ?? "utf-8";
    sheets.replaceChildren(...(origin.workbook?.sheets ?? []).map((name) => html("option", { value: name }, name)));
    sheets.value = origin.sheet ?? "";
    setSettings(settings);
    this.columns.load(meaning, origin.workbook, origin.sheet);
    this.changed(true);
  }

  private edited(): void {
    this.origin = { workbook: this.origin.workbook, sheet: this.origin.sheet };
    this.changed();
  }

  private showHelp(): void {
    const length = number(this.field.text.length);
    const long = `This is a part of ${length} characters, too many to edit here. All of them are searched.`;
    const usual = `${HELP[this.isList ? "list" : this.format]} Paste a problem, or drop a file or a workbook.`;
    setText(byId("help"), this.field.isPartial ? long : usual);
  }

  private changed(isReplaced = false): void {
    const { format, origin } = this;
    this.showHelp();
    setText(byId("file"), origin.name ?? "");
    encodings.closest("label")!.hidden = !origin.bytes;
    sheets.closest("label")!.hidden = !origin.workbook;
    showSettings(format);
    this.columns.show(this.isTable);
    enable({ clear: !this.isEmpty, solve: !this.isEmpty, count: !this.isEmpty });
    this.keep();
    this.onChange(isReplaced);
  }

  /** Keeps the problem for a reload, or else the fact that there was one. Browsers have room for a few megabytes. */
  private keep(): void {
    const lost = !(this.isText && remember("problem", this.field.text, "sessionStorage"));
    if (lost) remember("problem", "", "sessionStorage");
    remember("format", this.format, "sessionStorage");
    const about = { name: this.origin.name, sheet: this.origin.sheet, settings: getSettings(), lost };
    const keepAbout = (more: object) =>
      remember("problem about", JSON.stringify({ ...about, ...more }), "sessionStorage");
    if (!keepAbout({ meaning: this.columns.meaning })) keepAbout({ lost: true });
  }
}
