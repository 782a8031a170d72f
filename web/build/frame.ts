// What every page has around its own markup: the head, the navigation, and icons.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

import type { Plugin } from "vite";

export const PAGES = [
  { file: "index.html", title: "Sudoku", about: "Play Sudoku at five levels, with hints that explain their step." },
  { file: "packing.html", title: "Packing", about: "Draw a packing puzzle, solve it and count its solutions." },
  { file: "board.html", title: "Living Board", about: "Watch Algorithm X and its dancing links, step by step." },
  {
    file: "problem.html",
    title: "Problem",
    about: "Find the cheapest solution of a table, a list or an exact cover problem.",
  },
];

const part = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");

/** Puts each page's markup into `frame.html`. `<i-undo/>` stands for the icon of that name. */
export function frame(): Plugin {
  const handler = (content: string, { filename }: { filename: string }) => {
    const page = PAGES.find(({ file }) => file === basename(filename))!;
    const links = PAGES.map((other) => {
      const current = other === page ? ' aria-current="page"' : "";
      return `<a href="./${other.file.replace("index.html", "")}"${current}>${other.title}</a>`;
    });
    const fields: Record<string, string> = { ...page, content, links: links.join(""), icons: part("icons.svg") };
    return part("frame.html")
      .replace(/\{\{(\w+)\}\}/g, (_, name: string) => fields[name])
      .replace(/<i-([a-z]+) *\/>/g, '<svg class="icon" aria-hidden="true"><use href="#i-$1"/></svg>');
  };
  return { name: "frame", transformIndexHtml: { order: "pre", handler } };
}
