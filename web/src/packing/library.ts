// Where drawings come from and go to: presets, files, links and saves.

import { track } from "../shell/activity";
import { byId, enable } from "../shell/dom";
import { aboutFile, readBytes, textOf } from "../shell/files";
import { warn } from "../shell/notice";
import { openInTab, recall, remember } from "../shell/preferences";
import { newId, Saves } from "../shell/saves";
import type { Solver } from "../solver/client";
import { Cancelled, Refused } from "../solver/errors";
import { BurrFile, problemMenu } from "./burr-file";
import { today, withDate } from "./calendar";
import { blank, BLANKS, type Drawing } from "./drawing";
import { puzzleIn } from "./link";
import { labelOf, menuGroups, titleOf } from "./menu";
import { fromLayout, readDrawing } from "./reading";
import { isDrawing, type SavedDrawing, versionOf } from "./records";
import { completed, upgrade } from "./upgrade";

/** One entry of the menu is open at a time. The first change to a preset or a blank makes it a save. */
export class Library {
  private readonly saves = new Saves("drawings", isDrawing, versionOf);
  private readonly menu = byId<HTMLSelectElement>("puzzle");
  private presets: string[] = [];
  private id?: string;
  private entry = "";
  /** The id and the label of the last save, so that the menu is filled again only when it would differ. */
  private listed = "";
  /** How many days have been picked. While a date is typed, only the last counts. */
  private picks = 0;
  /** The BurrTools file that was opened last. */
  private burrFile?: BurrFile;

  constructor(
    private readonly solver: Solver,
    private readonly show: (drawing: Drawing) => void,
  ) {
    this.menu.addEventListener("change", () => void this.open(this.menu.value));
    problemMenu.addEventListener("change", () => void this.pickProblem(Number(problemMenu.value)));
    const follow = async (saved: SavedDrawing) => this.present(this.entry, await this.upgraded(saved));
    this.saves.watch(
      () => this.id,
      (saved) => void follow(saved),
    );
  }

  /** Opens a link, or what this tab had open, or the last to be changed in any, unless that is another day's calendar. */
  async begin(): Promise<void> {
    this.presets = (await this.solver.run("packingPresets", [])).map(({ name }) => name);
    if (location.hash && (await this.followLink())) return;
    const entry = openInTab() ?? recall("packing") ?? "";
    const drawing = await this.find(entry);
    const stale = drawing?.date && drawing.date !== today() && !openInTab();
    await (drawing && !stale ? this.present(entry, drawing) : this.open("preset calendar"));
  }

  async openFile(file: File): Promise<void> {
    const [bytes, title] = [await readBytes(file), file.name.replace(/(.)\.(toml|xmpuzzle)$/i, "$1")];
    if (!(await this.solver.run("isBurrFile", [bytes]))) {
      return this.add(await this.read(() => readDrawing(this.solver, textOf(bytes), title)));
    }
    this.burrFile = new BurrFile(title, bytes, await this.read(() => this.solver.run("burrProblemNames", [bytes])));
    await this.openProblem(1);
  }

  /** Opens the puzzle in the page's address as a new save. Returns whether it could. */
  async followLink(): Promise<boolean> {
    const { hash, pathname, search } = location;
    // The link would otherwise be opened again by a reload, in place of what has been made of it.
    history.replaceState(this.entry || null, "", pathname + search);
    try {
      const { toml, title, notice } = await puzzleIn(hash);
      await this.add({ ...(await this.read(() => readDrawing(this.solver, toml, title))), notice });
      return true;
    } catch (error) {
      if (error instanceof Refused) warn(`This link can't be opened: ${error.message}.`);
      else if (!(error instanceof Cancelled)) throw error;
      return false;
    }
  }

  /** Moves a calendar to another day. If pieces are in place, the day that is left stays as a save of its own. */
  async pickDay(calendar: Drawing, date: string): Promise<void> {
    remember("calendar day", date, "sessionStorage");
    const [entry, pick] = [this.entry, ++this.picks];
    const moved = await withDate(this.solver, calendar, date);
    if (entry !== this.entry || pick !== this.picks) return;
    this.show(moved);
    if (this.id !== undefined) await this.save(moved, calendar.fixed.length > 0 ? newId() : this.id);
  }

  async save(drawing: Drawing, id = this.id ?? newId()): Promise<void> {
    const before = this.listed;
    const listed = (this.listed = `${id} ${labelOf(drawing)}`);
    this.point(`saved ${id}`);
    await this.saves.save(id, drawing);
    if (listed !== before) await this.fillMenu();
  }

  async remove(data: Drawing): Promise<void> {
    const entry = this.entry;
    await this.saves.remove({ id: this.id!, data }, () => this.open(entry));
    await this.open("preset calendar");
  }

  /** A very large puzzle takes seconds to read. */
  private read<T>(work: () => Promise<T>): Promise<T> {
    return track(this.solver, "Opening", work);
  }

  private async add(drawing: Drawing, id = newId()): Promise<void> {
    this.show(drawing);
    await this.save(drawing, id);
  }

  private async pickProblem(number: number): Promise<void> {
    await this.openProblem(number).catch((error) => {
      throw aboutFile(`Problem ${number}`, error);
    });
  }

  /** A problem becomes a save when it is first opened. If it is refused, the file's other problems stay on offer. */
  private async openProblem(number: number): Promise<void> {
    const file = this.burrFile!;
    const known = file.entries.get(number);
    const saved = known && (await this.find(known));
    if (saved) return this.present(known, saved);
    try {
      const [drawing, id] = [await this.read(() => file.read(this.solver, number)), newId()];
      file.entries.set(number, `saved ${id}`);
      await this.add(drawing, id);
    } finally {
      file.offer(file.numberOf(this.entry));
    }
  }

  private async find(entry: string): Promise<Drawing | undefined> {
    const [, kind, name] = /^(\w+) (.*)$/.exec(entry) ?? [];
    if (kind === "blank") return Object.hasOwn(BLANKS, name) ? blank(name as keyof typeof BLANKS) : undefined;
    if (kind !== "saved") return this.preset(name);
    const saved = await this.saves.open(name);
    return saved && this.upgraded(saved);
  }

  private async preset(name: string | undefined): Promise<Drawing | undefined> {
    const date = recall("calendar day", "sessionStorage") ?? today();
    const preset = (await this.solver.run("packingPresets", [date.slice(-5)])).find((preset) => preset.name === name);
    if (!preset) return undefined;
    const drawing = fromLayout(await this.solver.run("readPacking", [preset.toml]), titleOf(preset.name));
    return drawing.date ? { ...drawing, date } : drawing;
  }

  private async upgraded(saved: SavedDrawing): Promise<Drawing> {
    const drawing = await completed(this.solver, saved);
    if ("doubtful" in saved) return drawing;
    return upgrade(this.solver, drawing, await this.preset(this.presets.find((name) => titleOf(name) === saved.title)));
  }

  private async open(entry: string): Promise<void> {
    const drawing = await this.find(entry);
    await (drawing ? this.present(entry, drawing) : this.fillMenu());
  }

  private async present(entry: string, drawing: Drawing): Promise<void> {
    this.point(entry);
    this.show(drawing);
    await this.fillMenu();
  }

  private point(entry: string): void {
    if (entry === this.entry) return;
    [this.entry, this.id] = [entry, /^saved (.*)/.exec(entry)?.[1]];
    history.replaceState(entry, "");
    remember("packing", entry);
    enable({ delete: this.id !== undefined });
    const problem = this.burrFile?.numberOf(entry);
    if (problem) this.burrFile!.offer(problem);
    else problemMenu.hidden = true;
  }

  private async fillMenu(): Promise<void> {
    this.menu.replaceChildren(...menuGroups(this.presets, await this.saves.list()));
    this.menu.value = this.entry;
  }
}
