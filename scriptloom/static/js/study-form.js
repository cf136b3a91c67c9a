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
    const { budget, votes, round_size: round, check_share: checks } = studyForm.elements;
    const single = votes.value === "single";
    budget.labels[0].textContent = `${single ? "Paid answers" : "Questions"} for each scenario`;
    round.labels[0].textContent = `${single ? "Answers" : "Questions"} in a round`;
    const rough = (number) => number.toLocaleString("en-GB", { maximumSignificantDigits: 2 });
    const answersAt = (each) => (chosen * budget.value * each) / (1 - checks.value / 100);
    const cost = (answers) =>
      `about ${rough(answers)} answers, or ${rough((answers * studyForm.dataset.seconds) / 3600)} h of work`;
    const [one, several] = [answersAt(1), answersAt(studyForm.dataset.answers)];
    const known = one > 0 && Number.isFinite(one);
    document.getElementById("estimate").textContent = known
      ? `${chosen} scenario${chosen === 1 ? "" : "s"}: ${cost(single ? one : several)}.`
      : "";
    document.getElementById("both-costs").textContent = known
      ? `Asking that many questions, with checks, costs ${cost(several)}, by three of four. ` +
        `With single answers it costs ${cost(one)}.`
      : "";
  }
  studyForm.addEventListener("input", estimate);
  // After Back, the browser refills the form only once this script has run, and sends no input event.
  window.addEventListener("pageshow", estimate);
  estimate();
}

// A browser cannot show its message for an invalid field inside a closed <details>, so open that.
document.addEventListener("invalid", (event) => event.target.closest("details")?.setAttribute("open", ""), true);
