// The menu that adds a table of bounds to a list, from another sheet of its workbook or from another file.

import type { FileContents } from "excover";

import { byId, html } from "../shell/dom";
import { aboutFile, filePicker, readBytes, textOf } from "../shell/files";
import { tell } from "../shell/notice";
import { isArchive, openSheet, openWorkbook, type Workbook } from "./workbook";

export interface BoundsTable {
  /** What the page calls it. */
  name: string;
  file: FileContents & { text: string };
}

const menu = byId<HTMLSelectElement>("add-bounds");
/** The entries before the sheets: the menu's title, and the one that opens a file. */
const FIXED = [...menu.options];

export class BoundsMenu {
  private sheets: { workbook: Workbook; sheet: string }[] = [];

  constructor(private readonly add: (table: BoundsTable) => void) {
    const pick = filePicker(async (file) => {
      try {
        await this.open(file);
      } catch (error) {
        throw aboutFile(file.name, error);
      }
    });
    menu.addEventListener("change", () => {
      const index = menu.selectedIndex - FIXED.length;
      menu.selectedIndex = 0;
      if (index < 0) pick();
      else void this.addSheet(this.sheets[index].workbook, this.sheets[index].sheet);
    });
  }

  /** Offers the sheets of a workbook, but for the one that has the list. */
  offer(workbook: Workbook | undefined, own?: string): void {
    this.sheets = workbook?.sheets.filter((sheet) => sheet !== own).map((sheet) => ({ workbook, sheet })) ?? [];
    menu.replaceChildren(...FIXED, ...this.sheets.map(({ sheet }) => html("option", {}, `The sheet ${sheet}`)));
    menu.selectedIndex = 0;
  }

  private async addSheet(workbook: Workbook, sheet: string): Promise<void> {
    this.add({ name: `${sheet} in ${workbook.name}`, file: await openSheet(workbook, sheet) });
  }

  private async open(file: File): Promise<void> {
    const bytes = await readBytes(file);
    if (!isArchive(bytes)) return this.add({ name: file.name, file: { text: textOf(bytes), format: "csv" } });
    const workbook = await openWorkbook(file.name, bytes);
    if (workbook.sheets.length === 1) return this.addSheet(workbook, workbook.sheets[0]);
    this.offer(workbook);
    menu.focus();
    tell(`\`${file.name}\` has several sheets. Choose one under “${FIXED[0].text}”.`);
  }
}
