// Sends a worker's forms without leaving the page, and goes on only when the site has answered.
// Every such form is safe to send twice, so a lost answer needs no more than "Try again".
(() => {
  const TIMEOUT_MS = 30_000;
  const SLOW_MS = 1000;
  const failure = document.getElementById("send-failed");
  const progress = document.getElementById("sending");
  const retryButton = failure.querySelector("button");
  let retry;
  let slow;

  // The address of the next page.
  async function deliver(form, submitter) {
    const fields = new URLSearchParams(new FormData(form));
    if (submitter?.name) fields.append(submitter.name, submitter.value);
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    if (form.method === "get") {
      const page = new URL(location.pathname, form.action);
      const response = await fetch(page, { method: "HEAD", cache: "no-store", signal });
      if (response.status >= 500) throw new Error(`The site answered ${response.status}.`);
      return new URL(`?${fields}`, form.action);
    }
    const response = await fetch(form.action, { method: "POST", body: fields, headers: { "X-Send": "1" }, signal });
    if (!response.headers.has("X-Location")) throw new Error(`The site answered ${response.status}.`);
    return new URL(response.headers.get("X-Location"), form.action);
  }

  function setBusy(form, busy) {
    // What was changed while the form is on its way would be lost.
    form.inert = busy;
    failure.hidden = progress.hidden = true;
    clearTimeout(slow);
    if (busy) slow = setTimeout(() => (progress.hidden = false), SLOW_MS);
  }

  function fail(form, submitter) {
    setBusy(form, false);
    retry = () => form.requestSubmit(submitter);
    failure.hidden = false;
    retryButton.focus();
  }

  function goTo(address, form) {
    if (address.pathname + address.search === location.pathname + location.search && address.hash) {
      // Going to a fragment of this page would only scroll.
      location.reload();
    } else if (form.matches("[data-draft][method=post]")) {
      // Back must not lead to work that has been sent.
      location.replace(address);
    } else {
      location.assign(address);
    }
  }

  document.addEventListener("submit", async (event) => {
    const { target: form, submitter, defaultPrevented } = event;
    // A provider's form has to be sent by the browser itself.
    const isOurs = new URL(form.action).origin === location.origin;
    if (defaultPrevented || (!isOurs && navigator.onLine)) return;
    event.preventDefault();
    if (!isOurs) return fail(form, submitter);
    if (form.inert) return;
    setBusy(form, true);
    const address = await deliver(form, submitter).catch(() => null);
    if (!address) return fail(form, submitter);
    if ("draft" in form.dataset) await drafts.discard();
    goTo(address, form);
  });

  retryButton.addEventListener("click", () => retry());
  window.addEventListener("pageshow", ({ persisted }) => {
    if (persisted) for (const form of document.forms) setBusy(form, false);
  });
})();
