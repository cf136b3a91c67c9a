// The script's page: the panel changes in place, and a new run shows by itself. Its links work without this.

const BUSY_POLL_MS = 1500;
const IDLE_POLL_MS = 8000;
const TYPING_PAUSE_MS = 200;

const byId = (id) => document.getElementById(id);
const statusBox = byId("status");
const panel = byId("panel");
const versionIn = (root) => root.querySelector("[data-version]").dataset.version;
let shownVersion = versionIn(statusBox);
let lastStatus = "";
let latestRequest = 0;

async function fetchText(url, headers = {}) {
  const response = await fetch(url, { headers });
  if (!response.ok || response.redirected) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

function markEvents() {
  const marked = panel.firstElementChild.dataset.marked.split(" ");
  for (const node of byId("drawing").querySelectorAll("[data-event]")) {
    node.classList.toggle("marked", marked.includes(node.dataset.event));
  }
}

async function showPanel(url) {
  const request = ++latestRequest;
  const html = await fetchText(url, { "X-Part": "panel" }).catch(() => location.assign(url));
  if (!html || request !== latestRequest) return;
  panel.innerHTML = html;
  markEvents();
}

async function showNewScript() {
  const request = latestRequest;
  const page = new DOMParser().parseFromString(await fetchText(location.href), "text/html");
  const rareOpen = byId("rare")?.open;
  for (const id of ["drawing", "latest"]) byId(id).replaceChildren(...page.getElementById(id).childNodes);
  if (rareOpen) byId("rare")?.setAttribute("open", "");
  // The rehearsal's form comes and goes, but keeps what was typed in it.
  const rehearsal = page.getElementById("rehearsal");
  if (rehearsal.children.length !== byId("rehearsal").children.length) byId("rehearsal").replaceWith(rehearsal);
  // A half-filled correction form is kept: it names steps, and those are the same in the new run.
  const fresh = page.getElementById("panel");
  if (request !== latestRequest) showPanel(location.href);
  else if (!panel.querySelector("details[open], input:checked")) panel.replaceChildren(...fresh.childNodes);
  else panel.firstElementChild.dataset.marked = fresh.firstElementChild.dataset.marked;
  markEvents();
  shownVersion = versionIn(page);
}

async function poll() {
  try {
    if (document.hidden) return;
    const html = await fetchText(statusBox.dataset.url);
    byId("out-of-date").hidden = true;
    if (html !== lastStatus) statusBox.innerHTML = lastStatus = html;
    if (versionIn(statusBox) === shownVersion) return;
    if (panel) await showNewScript();
    else location.reload();
  } catch {
    // The site may be restarting, so the next poll tries again.
    byId("out-of-date").hidden = false;
  } finally {
    pollLater();
  }
}

function pollLater() {
  setTimeout(poll, statusBox.querySelector("[data-busy]") ? BUSY_POLL_MS : IDLE_POLL_MS);
}

function watchPanel() {
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("[data-panel]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    await showPanel(location.href);
    panel.focus({ preventScroll: true });
    const { top } = panel.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.7) panel.scrollIntoView();
  });
  window.addEventListener("popstate", () => showPanel(location.href));

  const words = byId("words");
  let pause;
  const search = () => {
    history.replaceState(null, "", `?${new URLSearchParams({ q: words.value })}`);
    return showPanel(location.href);
  };
  words.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, TYPING_PAUSE_MS);
  });
  byId("search").addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(pause);
    await search();
    panel.focus();
  });

  const focusField = ({ target }) => target.open && target.querySelector("input:not([type=hidden]), select").focus();
  panel.addEventListener("toggle", focusField, true);
  markEvents();
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".menu summary")) document.querySelector(".menu")?.removeAttribute("open");
});
if (panel) watchPanel();
pollLater();
