// Where drawings come from and go to: presets, files and saves.

import { byId, enable } from "../shell/dom";
import { readText } from "../shell/files";
import { openInTab, recall, remember } from "../shell/preferences";
import { newId, Saves } from "../shell/saves";
import type { Solver } from "../solver/client";
import { today } from "./calendar";
import { blank, BLANKS, type Drawing, fromLayout, isDrawing, type OldDrawing, withDate } from "./drawing";
import { labelOf, menuGroups, titleOf } from "./menu";
import { upgrade } from "./upgrade";

/** One entry of the menu is open at a time. The first change to a preset or a blank makes it a save. */
export class Library {
  private readonly saves = new Saves("drawings", isDrawing);
  private readonly menu = byId<HTMLSelectElement>("puzzle");
  private presets: string[] = [];
  private id?: string;
  private entry = "";
  /** The id and the label of the last save, so that the menu is filled again only when it would differ. */
  private listed = "";

  constructor(
    private readonly solver: Solver,
    private readonly show: (drawing: Drawing) => void,
  ) {
    this.menu.addEventListener("change", () => void this.open(this.menu.value));
    const follow = async (saved: Drawing | OldDrawing) => this.present(this.entry, await this.upgraded(saved));
    this.saves.watch(
      () => this.id,
      (saved) => void follow(saved),
    );
  }

  /** Opens what this tab had open, or else the last to be changed in any, unless that is another day's calendar. */
  async begin(): Promise<void> {
    this.presets = (await this.solver.run("packingPresets", [])).map(({ name }) => name);
    const entry = openInTab() ?? recall("packing") ?? "";
    const drawing = await this.find(entry);
    const stale = drawing?.date && drawing.date !== today() && !openInTab();
    await (drawing && !stale ? this.present(entry, drawing) : this.open("preset calendar"));
  }

  async openFile(file: File): Promise<void> {
    const layout = await this.solver.run("readPacking", [await readText(file)]);
    const drawing = fromLayout(layout, file.name.replace(/(.)\.toml$/i, "$1"));
    this.show(drawing);
    await this.save(drawing, newId());
  }

  /** Moves a calendar to another day. If pieces are in place, the day that is left stays as a save of its own. */
  async pickDay(calendar: Drawing, date: string): Promise<void> {
    remember("calendar day", date, "sessionStorage");
    const moved = withDate(calendar, date);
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

  private async upgraded(saved: Drawing | OldDrawing): Promise<Drawing> {
    if ("doubtful" in saved) return saved;
    return upgrade(this.solver, saved, await this.preset(this.presets.find((name) => titleOf(name) === saved.title)));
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
  }

  private async fillMenu(): Promise<void> {
    this.menu.replaceChildren(...menuGroups(this.presets, await this.saves.list()));
    this.menu.value = this.entry;
  }
}
