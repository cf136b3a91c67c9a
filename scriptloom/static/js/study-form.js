// Setting up a study: a filter for long lists of scenarios, and the size of the work as it is chosen.
const studyForm = document.getElementById("study-form");
const SHORT_LIST = 8;

if (studyForm) {
  const boxes = [...studyForm.querySelectorAll("[name=scenarios]")];
  const filter = document.getElementById("scenario-filter");
  studyForm.querySelector(".picker-tools").hidden = boxes.length < 2;
  filter.hidden = boxes.length <= SHORT_LIST;

  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const { parentElement: row } of boxes) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
  // Enter would start the study.
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

  for (const button of studyForm.querySelectorAll("[data-tick]")) {
    button.addEventListener("click", () => {
      const all = button.dataset.tick === "all";
      for (const box of boxes) box.checked = all && !box.disabled && (box.checked || !box.parentElement.hidden);
      estimate();
    });
  }

  function estimate() {
    const chosen = boxes.filter((box) => box.checked).length;
    const { budget, check_share: checks } = studyForm.elements;
    const answers = (chosen * budget.value * studyForm.dataset.answers) / (1 - checks.value / 100);
    const rough = (number) => number.toLocaleString("en-GB", { maximumSignificantDigits: 2 });
    const hours = rough((answers * studyForm.dataset.seconds) / 3600);
    document.getElementById("estimate").textContent =
      answers > 0 && Number.isFinite(answers)
        ? `${chosen} scenario${chosen === 1 ? "" : "s"}: about ${rough(answers)} answers, or ${hours} h of work.`
        : "";
  }
  studyForm.addEventListener("input", estimate);
  estimate();
}

// A browser cannot show its message for an invalid field inside a closed <details>, so open that.
document.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);
