// Leaves the waiting page once the site says where to go. A reload without a network would show the browser's error page.
(() => {
  const EVERY_MS = 2000;
  const TIMEOUT_MS = 10_000;

  async function ask() {
    const options = { headers: { "X-Send": "1" }, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) };
    const response = await fetch(location.href, options).catch(() => null);
    document.getElementById("unreachable").hidden = Boolean(response) && response.status < 500;
    if (response?.headers.has("X-Location")) location.replace(response.headers.get("X-Location"));
    else if (response?.status === 404) location.reload();
    else setTimeout(ask, EVERY_MS);
  }

  setTimeout(ask, EVERY_MS);
})();
