// The service worker. It keeps one whole release, and answers from it before the network is asked.

declare const self: ServiceWorkerGlobalScope;
declare const RELEASE: string;
declare const FILES: string[];

// Copies of the site under other paths of this origin have caches of their own.
const PREFIX = `excover ${self.registration.scope} `;
const CACHE = PREFIX + RELEASE;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  } catch (error) {
    if ((await cache.keys()).length === 0) await caches.delete(CACHE);
    throw error;
  }
  await self.skipWaiting();
}

/** The release before this one stays, for the pages that are still open and may yet start a worker. */
async function activate(): Promise<void> {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(earlier.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url);
  // Some hosts serve a page without its extension, and send its full name there.
  const file = url.origin + url.pathname.replace(/\/$/, "/index.html").replace(/\/\w+$/, "$&.html");
  const options = { ignoreVary: true };
  const kept = (await caches.match(file, { ...options, cacheName: CACHE })) ?? (await caches.match(file, options));
  if (!kept) return fetch(request);
  // A browser won't show a page that was redirected on its way into the cache.
  return kept.redirected ? new Response(kept.body, kept) : kept;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});

export {};
