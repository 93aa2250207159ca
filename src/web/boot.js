// Checks that the browser can run the app, then starts it. A file of its own needs no exception in the security policy.

/** @param {string} message */
function refuse(message) {
  const notice = document.getElementById("starting");
  if (notice) notice.textContent = message;
}

/** The smallest module that uses a SIMD type: one function signature that returns a v128. */
const SIMD_MODULE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);

function lacking() {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(SIMD_MODULE)) return "WebAssembly SIMD";
  if (typeof Worker !== "function") return "Web Workers";
  return null;
}

/** @param {string} selector */
function address(selector) {
  const link = document.querySelector(selector);
  return link instanceof HTMLLinkElement ? link.href : "";
}

const feature = lacking();
if (feature) {
  refuse(
    `Markerlens needs ${feature}, which this browser lacks or has switched off. ` +
      "Use a current Chrome, Edge or Firefox, or Safari 16.4 or later.",
  );
} else {
  import(address("link[rel=modulepreload]"))
    .then((app) => app.default({ module_or_path: address("link[type='application/wasm']") }))
    .catch((error) => refuse(`Markerlens could not start (${error}). Reload the page to try again.`))
    // Browsers allow this only over HTTPS and on loopback. Elsewhere the app works, but not offline.
    .then(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}));
}
