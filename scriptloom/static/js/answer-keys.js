// Keys for pages of questions: one picks an answer and goes on. The form works without this.
(() => {
  const form = document.querySelector("form[data-choosing]");
  if (!form) return;
  const questions = [...form.querySelectorAll("[data-question]")];
  const chosenIn = (question) => question.querySelector("input:checked");
  // Long enough to see which answer a key has picked.
  const GLIMPSE_MS = 150;
  let current = questions.find((question) => !chosenIn(question)) ?? questions[0];
  let leaving = false;

  function mark(question) {
    current = question;
    for (const other of questions) other.classList.toggle("current", other === question);
  }

  function focus(question) {
    (chosenIn(question) ?? question.querySelector("input")).focus({ preventScroll: true });
    mark(question);
  }

  function goOn() {
    const next = questions[questions.indexOf(current) + 1] ?? questions.find((question) => !chosenIn(question));
    if (next) {
      focus(next);
      next.scrollIntoView();
    } else {
      leaving = true;
      setTimeout(() => {
        leaving = false;
        form.requestSubmit();
      }, GLIMPSE_MS);
    }
  }

  function pick(key) {
    const radio = current.querySelector(`input[data-key="${CSS.escape(key)}"]:enabled`);
    if (!radio) return false;
    radio.checked = true;
    form.dispatchEvent(new Event("input"));
    goOn();
    return true;
  }

  form.addEventListener("focusin", (event) => mark(event.target.closest("[data-question]") ?? current));

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift" || isComposing(event)) return;
    // The form is being sent.
    if (form.inert) return;
    const inQuestion = event.target.closest("[data-question]");
    if (event.key === "Enter" && inQuestion) {
      event.preventDefault();
      if (!event.repeat && !leaving && chosenIn(current)) goOn();
      return;
    }
    if (event.repeat || leaving) return;
    const key = shortcutOf(event).toUpperCase();
    const gapWanted = form.classList.contains("gap-wanted");
    form.classList.toggle("gap-wanted", key === "G" && !gapWanted);
    if (key === "P") form.querySelector("[data-previous]")?.click();
    else if (key !== "G" && key.length === 1 && pick(gapWanted ? `G${key}` : key)) event.preventDefault();
  });

  focus(current);
})();
