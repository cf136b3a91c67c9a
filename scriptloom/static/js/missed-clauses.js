// The arrow keys move between the words that could open a clause.
const openers = [...document.querySelectorAll(".opener")];
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.metaKey || !openers.length) return;
  event.preventDefault();
  openers.at((openers.indexOf(document.activeElement) + by) % openers.length).focus();
});
