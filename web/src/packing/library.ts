// Where drawings come from and go to: presets, files and saves, and the menu that lists them.

import type { Grid } from "excover";

import { byId, enable, html } from "../shell/dom";
import { readText } from "../shell/files";
import { openInTab, recall, remember } from "../shell/preferences";
import { newId, Saves } from "../shell/saves";
import { capital, when } from "../shell/words";
import type { Solver } from "../solver/client";
import { today } from "./calendar";
import { blank, type Drawing, fromLayout, isDrawing } from "./drawing";

const GRIDS: Grid[] = ["square", "hexagonal", "triangular"];
const NAMES: Partial<Record<string, string>> = { scott: "Scott’s chessboard", soma: "Soma cube" };
const titleOf = (preset: string) => NAMES[preset] ?? capital(preset.replaceAll("-", " "));

/** Each entry of the menu is `preset NAME`, `blank GRID` or `saved ID`. The first change to any makes it a save. */
export class Library {
  private readonly saves = new Saves("drawings", isDrawing);
  private readonly menu = byId<HTMLSelectElement>("puzzle");
  private readonly date = byId<HTMLInputElement>("date");
  private presets: string[] = [];
  private id?: string;
  private entry = "";

  constructor(
    private readonly solver: Solver,
    private readonly show: (drawing: Drawing) => void,
  ) {
    this.menu.addEventListener("change", () => void this.open(this.menu.value));
    this.date.addEventListener("change", () => void (this.date.value && this.open("preset calendar")));
    this.saves.watch(() => this.id, show);
  }

  /** Opens what this tab had open, or else the last to be changed in any, unless that is another day's calendar. */
  async begin(): Promise<void> {
    this.date.value = today();
    this.presets = (await this.solver.run("packingPresets", [])).map(({ name }) => name);
    const entry = openInTab() ?? recall("packing") ?? "";
    const drawing = await this.find(entry);
    const stale = drawing?.date && drawing.date !== today() && !openInTab();
    await (drawing && !stale ? this.present(entry, drawing) : this.open("preset calendar"));
  }

  async openFile(file: File): Promise<void> {
    const drawing = fromLayout(await this.solver.run("readPacking", [await readText(file)]), file.name);
    this.id = undefined;
    this.show(drawing);
    await this.save(drawing);
  }

  async save(drawing: Drawing): Promise<void> {
    const known = this.id !== undefined;
    this.point(`saved ${this.id ?? newId()}`);
    await this.saves.save(this.id!, drawing);
    if (!known) await this.fillMenu();
  }

  async remove(data: Drawing): Promise<void> {
    const entry = this.entry;
    await this.saves.remove({ id: this.id!, data }, () => this.open(entry));
    await this.open("preset calendar");
  }

  private async find(entry: string): Promise<Drawing | undefined> {
    const [, kind, name] = /^(\w+) (.*)$/.exec(entry) ?? [];
    if (kind === "saved") return this.saves.open(name);
    if (kind === "blank") return GRIDS.includes(name as Grid) ? blank(name as Grid) : undefined;
    const date = this.date.value || today();
    const preset = (await this.solver.run("packingPresets", [date.slice(-5)])).find((preset) => preset.name === name);
    const layout = preset && (await this.solver.run("readPacking", [preset.toml]));
    return layout && fromLayout(layout, titleOf(name), name === "calendar" ? date : null);
  }

  private async open(entry: string): Promise<void> {
    const drawing = await this.find(entry);
    await (drawing ? this.present(entry, drawing) : this.fillMenu());
  }

  private async present(entry: string, drawing: Drawing): Promise<void> {
    this.point(entry);
    this.date.hidden = !drawing.date;
    if (drawing.date) this.date.value = drawing.date;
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
    const group = (label: string, entries: string[][]) =>
      html("optgroup", { label }, ...entries.map(([value, text]) => html("option", { value }, text)));
    const saved = (await this.saves.list()).map(({ id, data, updated }) => [
      `saved ${id}`,
      `${data.title}, ${when(updated)}`,
    ]);
    this.menu.replaceChildren(
      group(
        "Presets",
        this.presets.map((name) => [`preset ${name}`, titleOf(name)]),
      ),
      group(
        "Draw your own",
        GRIDS.map((grid) => [`blank ${grid}`, `Blank, ${grid}`]),
      ),
      ...(saved.length > 0 ? [group("Yours", saved)] : []),
    );
    this.menu.value = this.entry;
  }
}
