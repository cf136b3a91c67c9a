// In a preview no form is sent. Each button and link leads to the preview of the page that it would open.
(() => {
  const pages = [...document.querySelectorAll("[data-stands-for]")];
  const standIn = (address) => pages.find((page) => page.dataset.standsFor === new URL(address).pathname);

  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const form = event.target;
    const next = standIn(form.action) ?? document.getElementById("preview-next");
    if (form.dataset.draft?.startsWith("practice-")) {
      location.assign(`?${new URLSearchParams({ answer: new FormData(form).get("answer") })}`);
    } else if (next) {
      location.assign(next.href);
    }
  });

  for (const link of document.querySelectorAll("main a[href]")) {
    const page = standIn(link.href);
    if (page) link.href = page.href + link.search;
  }
})();
