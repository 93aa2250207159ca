// Keeps the site's own files, so that it works offline. It is never given a user's data.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

// tools/finish-site fills in these two.
const VERSION = "__VERSION__";
const HASHED = "__HASHED__".split(" ");

/** Sites at other paths of this origin have caches too. */
const PREFIX = `markerlens ${worker.registration.scope} `;
const PATIENCE_MS = 3000;

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  const text = await page.clone().text();
  // A deploy may be half done, and a page kept without its code would not start offline.
  if (!HASHED.every((name) => text.includes(name))) throw new Error("The page is of another version.");
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(HASHED);
  await cache.add("examples/manifest.json").catch(() => {});
  await cache.put("./", page);
  // An open page has all of its code in memory, so taking over does not disturb it.
  await worker.skipWaiting();
}

async function activate() {
  const names = await caches.keys();
  const old = names.filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * A file named by its content comes from the cache. Any other comes from the network, unless that fails or stalls.
 * @param {Request} request
 * @param {string} name
 */
async function answer(request, name) {
  const cache = await caches.open(PREFIX + VERSION);
  const kept = await cache.match(name === "" || name === "index.html" ? "./" : name);
  if (kept && HASHED.includes(name)) return kept;
  const fresh = fetch(request, { cache: "no-cache" }).then((response) => {
    if (response.ok && name.startsWith("examples/")) cache.put(name, response.clone()).catch(() => {});
    return response;
  });
  if (!kept) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.then((response) => (response.status < 500 ? response : kept), () => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { scope } = worker.registration;
  if (request.method === "GET" && request.url.startsWith(scope)) {
    event.respondWith(answer(request, request.url.slice(scope.length).split(/[?#]/)[0]));
  }
});
