// Small things to remember, such as the level last chosen. Where a browser refuses, they are only forgotten.

type Area = "localStorage" | "sessionStorage";

export function recall(name: string, area: Area = "localStorage"): string | null {
  try {
    return window[area].getItem(`excover ${name}`);
  } catch {
    return null;
  }
}

/** Returns whether the browser kept it. */
export function remember(name: string, value: string, area: Area = "localStorage"): boolean {
  try {
    window[area].setItem(`excover ${name}`, value);
    return true;
  } catch {
    return false;
  }
}

/** What this tab has open. It survives a reload, and each tab has its own. */
export function openInTab(): string | undefined {
  const state: unknown = history.state;
  return typeof state === "string" ? state : undefined;
}
