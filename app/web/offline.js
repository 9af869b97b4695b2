// The service worker. It keeps a copy of the site, and adds the headers that allow threads.
importScripts("listing.js");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scope = worker.registration.scope;
const copy = `${scope} ${self.listing.edition}`;
const names = [...Object.keys(self.listing.sizes), "listing.js"];

/**
 * @param {string} name
 * @returns {Promise<Response>} from the copy, or else into it
 */
async function kept(name) {
  const cache = await caches.open(copy);
  const known = await cache.match(name);
  if (known) return known;
  const response = await fetch(name, { cache: "no-cache" });
  if (response.ok) cache.put(name, response.clone()).catch(() => null);  // there may be no room
  return response;
}

async function keepAll() {
  const cache = await caches.open(copy);
  return Promise.all(names.map(async (name) => await cache.match(name) || (await kept(name)).blob()));
}

/** @param {Response} response */
function isolated(response) {
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

// A new edition is fetched whole before it takes over. The first must not keep the page waiting.
worker.addEventListener("install", (event) => {
  if (worker.registration.active) event.waitUntil(keepAll());
});

worker.addEventListener("activate", (event) => {
  const old = caches.keys().then((all) => all.filter((name) => name.startsWith(`${scope} `) && name !== copy));
  event.waitUntil(old.then((all) => Promise.all([worker.clients.claim(), ...all.map((name) => caches.delete(name))])));
});

worker.addEventListener("message", (event) => event.waitUntil(keepAll()));

worker.addEventListener("fetch", (event) => {
  const name = event.request.url.split(/[?#]/)[0].replace(scope, "") || "index.html";
  if (names.includes(name)) event.respondWith(kept(name).then(isolated));
});
