// Shows each <time data-shows="moment"> or "day" in the reader's own zone. Without this it is in the site's.
{
  const calendar = new Intl.DateTimeFormat("en-US", { day: "numeric", month: "short", year: "numeric" });
  const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
  // The reader's language knows the usual name of their zone, where another has only an offset.
  const zone = new Intl.DateTimeFormat(undefined, { timeZoneName: "short" });
  const parts = (format, when) => Object.fromEntries(format.formatToParts(when).map((part) => [part.type, part.value]));

  const showTimes = () => {
    for (const time of document.querySelectorAll("time[data-shows]")) {
      const when = new Date(time.dateTime);
      const { day, month, year } = parts(calendar, when);
      const date = `${day} ${month} ${year}`;
      const moment = `${date}, ${clock.format(when)} ${parts(zone, when).timeZoneName}`;
      const text = time.dataset.shows === "day" ? date : moment;
      if (time.textContent !== text) time.textContent = text;
      if (time.title && time.title !== moment) time.title = moment;
    }
  };

  showTimes();
  // Parts of a page that update themselves arrive in the site's zone.
  new MutationObserver(showTimes).observe(document.body, { childList: true, subtree: true, attributeFilter: ["title"] });
}
