// Where the keys go. A control that kept the focus would take Space, Enter and the arrows for itself.

import { ARROWS, byId } from "../shell/dom";

export function focusGrid(): void {
  const cell = byId("grid").querySelector<HTMLElement>('[aria-selected="true"]');
  if (cell) cell.focus({ preventScroll: true });
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** Hands the focus back to the grid after a control is used, unless the user is working that control by keyboard. */
export function returnFocusToGrid(menus: HTMLSelectElement[]): void {
  const afterClick = ({ target, detail }: MouseEvent) => {
    // A click that a key made has a `detail` of 0.
    if (detail > 0 && (target as Element).closest("button")) focusGrid();
  };
  // This comes before the button's action, so a dialog that it opens gives the focus to the grid when it closes.
  menus[0].closest("main")!.addEventListener("click", afterClick, { capture: true });

  let isStepping = false;
  for (const menu of menus) {
    menu.addEventListener("keydown", ({ key }) => {
      isStepping = key in ARROWS;
      setTimeout(() => (isStepping = false));
    });
    menu.addEventListener("change", () => void (isStepping || focusGrid()));
  }
}
