// What every page does first.

import "../styles/base.css";
import "../styles/controls.css";

import { watchMotion } from "./motion";
import { complain, warn } from "./notice";

function workOffline(): void {
  const workers = navigator.serviceWorker as ServiceWorkerContainer | undefined;
  // There is none on plain HTTP, or in some private windows. The site then works online only.
  if (!workers) return;
  let controlled = workers.controller !== null;
  workers.addEventListener("controllerchange", () => {
    if (controlled) warn("A new release is ready.", { label: "Reload", run: () => location.reload() });
    controlled = true;
  });
  workers.register("service.js").catch(() => warn("This browser won't keep the site for use offline."));
}

addEventListener("unhandledrejection", (event) => {
  if (complain(event.reason)) event.preventDefault();
});
watchMotion();
workOffline();
