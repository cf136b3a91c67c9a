// Without this script the page shows all its sections, one below the other.
const MOST_MATCHES = 200;
const sections = [...document.querySelectorAll("main > section")];
const box = document.getElementById("search");

function show() {
  const target = document.getElementById(location.hash.slice(1)) ?? sections[0];
  const section = target.closest("main > section") ?? sections[0];
  const arriving = section.hidden;
  for (const other of sections) other.hidden = other !== section;
  for (const link of section.querySelectorAll("svg a")) {
    if (link.getAttribute("href") === location.hash) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  if (target.matches(".event")) {
    for (const event of section.querySelectorAll(".event[open]")) event.open = false;
    for (let fold = target; fold; fold = fold.parentElement.closest("details")) fold.open = true;
    target.scrollIntoView({ block: "nearest" });
  } else if (arriving) {
    scrollTo(0, 0);
  }
}

function search() {
  const sought = box.value.trim().toLowerCase();
  const has = (element) => sought.split(/\s+/).every((word) => element.textContent.toLowerCase().includes(word));
  for (const link of document.querySelectorAll(".scenarios a")) link.parentElement.hidden = !has(link);
  const wordingIn = (event) => [...event.querySelectorAll("summary span:first-child, li")].find(has);
  const events = sought ? [...document.querySelectorAll(".event")].filter(wordingIn) : [];
  const shown = events.length > MOST_MATCHES ? `, of which the first ${MOST_MATCHES} are listed` : "";
  document.getElementById("found").textContent = sought && `Events with these words: ${events.length}${shown}.`;
  const items = events.slice(0, MOST_MATCHES).map((event) => match(event, wordingIn(event)));
  document.getElementById("matches").replaceChildren(...items);
}

function match(event, wording) {
  const [item, link] = [document.createElement("li"), document.createElement("a")];
  link.href = `#${event.id}`;
  link.textContent = event.querySelector("summary span").textContent;
  item.append(link, ` in ${event.closest("section").querySelector("h2").textContent}`);
  if (wording.matches("li")) item.append(`: “${wording.firstChild.textContent.trim()}”`);
  return item;
}

// A plain jump to an event would also scroll the picture away.
document.addEventListener("click", (click) => {
  const link = click.target.closest("svg a");
  if (!link) return;
  click.preventDefault();
  history.pushState(null, "", link.getAttribute("href"));
  show();
});
addEventListener("hashchange", show);
box.hidden = false;
box.addEventListener("input", search);
show();
