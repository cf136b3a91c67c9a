"""Workers in real Chromium, who meet a seeded mishap on most pages and note what the site told them."""

import asyncio
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from bots import AGREEMENT, Record
from playwright.async_api import BrowserContext, Error, Route
from playwright.async_api import TimeoutError as PageTimeoutError

MISHAP_SHARE = 0.7
PATIENCE_MS = 60_000

IS_ONLINE = "fetch('/healthz', {cache: 'no-store'}).then(() => true, () => false)"
READ_PAGE = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const questions = all("form[method=post] [data-question]").map((question) => ({
    name: question.querySelector("input").name,
    step: question.querySelector("mark")?.textContent ?? "",
    options: all("input", question).map((input) => [input.value, input.nextElementSibling.textContent]),
  }));
  const ticked = all("form[method=post] [type=radio]:checked");
  const writing = document.querySelector("form[data-writing]");
  return {
    ours: Boolean(document.querySelector("main.work")),
    waiting: location.pathname.endsWith("/wait/"),
    code: document.getElementById("completion-code")?.textContent,
    canGoOn: Boolean(document.querySelector("form[method=post] button.primary")),
    questions,
    task: writing ? location.pathname : document.querySelector("[name=fields]")?.value,
    lines: writing && all(".lines input").map((input) => input.value).filter(Boolean),
    chosen: Object.fromEntries(ticked.map((input) => [input.name, input.value])),
  };
}"""


@dataclass
class BrowserRecord(Record):
    """Lists and answers are acknowledged once the site has accepted their Send."""

    acknowledged_lists: list[tuple[str, ...]] = field(default_factory=list)
    mishaps: Counter[str] = field(default_factory=Counter)
    drafts_checked: int = 0
    drafts_lost: list[str] = field(default_factory=list)


class BrowserWorker:
    def __init__(
        self, context: BrowserContext, name: str, seed: int, lists: Iterator[list[str]], record: BrowserRecord
    ) -> None:
        self.context, self.name, self.lists, self.record = context, name, lists, record
        self.random = random.Random(f"{seed} {name}")
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: record.failures.append(f"script error: {error.error.message}"))
        context.on("response", self.note_server_error)

    def note_server_error(self, response) -> None:
        if response.status >= 500:
            self.record.failures.append(f"{response.request.method} gave {response.status}")

    async def work(self, link: str, is_over: asyncio.Event) -> None:
        """Visit after visit, until the work is over and the last visit has ended."""
        self.entry = f"{link}?worker={self.name}"
        self.page = await self.context.new_page()
        await self.page.goto(self.entry)
        while True:
            seen = await self.read()
            if seen["task"]:
                await self.do_task(seen)
            elif seen["waiting"]:
                await asyncio.sleep(1)
            elif seen["canGoOn"] and not seen["code"]:
                await self.choose(seen["questions"])
                await self.send()
            else:
                self.record.codes |= {seen["code"]} - {None}
                if is_over.is_set():
                    return await self.page.close()
                await asyncio.sleep(3)
                await self.page.goto(self.entry)

    async def read(self) -> dict:
        while True:
            try:
                await self.page.wait_for_load_state()
                seen = await self.page.evaluate(f"document.readyState === 'complete' && ({READ_PAGE})()")
            except Error as error:
                # The waiting page goes on by itself, and may do so just now.
                if "navigation" not in error.message:
                    raise
            else:
                if seen:
                    return seen

    async def do_task(self, seen: dict) -> None:
        if seen["lines"] is None:
            await self.choose(seen["questions"])
        else:
            await self.page.locator(".lines input").first.focus()
            for line in next(self.lists):
                await self.page.keyboard.insert_text(line)
                await self.page.keyboard.press("Enter")
        draft = await self.read()
        mishaps = [self.reload, self.go_back, self.close_tab, self.reload_offline, self.send_offline]
        for mishap in self.random.sample(mishaps, 2):
            if self.random.random() < MISHAP_SHARE and not await self.survives(draft, mishap):
                return
        await self.random.choice([self.send, self.send_twice, self.lose_reply, self.retry_offline])()
        if draft["lines"]:
            self.record.acknowledged_lists.append(tuple(draft["lines"]))
        self.record.acknowledged += [(int(name[7:]), value) for name, value in draft["chosen"].items()]
        if self.random.random() < MISHAP_SHARE / 2:
            self.record.mishaps["back after sending"] += 1
            await self.go_back()
            if not (await self.read())["ours"]:
                await self.page.goto(self.entry)

    async def choose(self, questions: list[dict]) -> None:
        """Mostly the step that shares most words with the one asked about."""
        for question in questions:
            words = set(question["step"].lower().split())
            steps = [option for option in question["options"] if option[0].isdecimal()] or question["options"]
            choice, _ = max(steps, key=lambda option: len(words & set(option[1].lower().split())))
            if self.random.random() > AGREEMENT:
                choice, _ = self.random.choice(question["options"])
            await self.page.locator(f"[name='{question['name']}'][value='{choice}']").check()

    async def survives(self, draft: dict, mishap) -> bool:
        """Whether the task is still there after the mishap. If it is, so must be all that was entered."""
        name = mishap.__name__.replace("_", " ")
        self.record.mishaps[name] += 1
        await mishap()
        seen = await self.read()
        if seen["task"] != draft["task"]:
            await self.page.goto(self.entry)
            seen = await self.read()
        if seen["task"] != draft["task"]:
            self.record.drafts_lost.append(f"{name}: the task was gone")
            return False
        self.record.drafts_checked += 1
        if (seen["lines"], seen["chosen"]) != (draft["lines"], draft["chosen"]):
            self.record.drafts_lost.append(f"{name}: {draft['lines'] or draft['chosen']}")
            return False
        return True

    async def reload(self) -> None:
        await self.page.reload()

    async def go_back(self) -> None:
        await self.page.go_back()

    async def close_tab(self) -> None:
        await self.page.close()
        self.page = await self.context.new_page()
        await self.page.goto(self.entry)

    async def reload_offline(self) -> None:
        address = self.page.url
        await self.context.set_offline(True)
        with suppress(Error):
            await self.page.reload()
        while not self.page.url.startswith("chrome-error:"):
            await asyncio.sleep(0.1)
        await self.context.set_offline(False)
        try:
            await self.page.goto(address)
        except Error as error:
            # Chromium reloads its error page by itself, and may do so just now.
            if "interrupted by another navigation" not in error.message:
                raise
            await self.page.wait_for_url(address)

    async def send_offline(self) -> None:
        await self.fail_offline()
        await self.go_back()

    async def send(self, button: str = "form button.primary", clicks: int = 1) -> None:
        try:
            async with self.page.expect_navigation():
                await self.page.locator(button).first.click(click_count=clicks)
        except PageTimeoutError:
            shown = await self.page.locator("main").inner_text()
            raise SystemExit(f"{self.name}'s Send led nowhere. The page says:\n{shown}") from None

    async def send_twice(self) -> None:
        self.record.mishaps["double click"] += 1
        await self.send(clicks=2)

    async def retry_offline(self) -> None:
        self.record.mishaps["send offline, then try again"] += 1
        await self.fail_offline()
        await self.send("#send-failed button")

    async def lose_reply(self) -> None:
        """The site gets the form, but its reply never arrives, so the worker sends it again."""

        async def drop_reply(route: Route) -> None:
            if "x-send" not in route.request.headers:
                return await route.fallback()
            await route.fetch(timeout=PATIENCE_MS)
            return await route.abort()

        self.record.mishaps["lose the reply, then try again"] += 1
        await self.page.route("**/visit/**", drop_reply)
        await self.send_in_vain()
        await self.page.unroute_all(behavior="wait")
        await self.send("#send-failed button")

    async def fail_offline(self) -> None:
        await self.context.set_offline(True)
        # The page's own process may learn of it later than the browser's, and get its Send through.
        while await self.page.evaluate(IS_ONLINE):
            await self.context.set_offline(False)
            await self.context.set_offline(True)
        await self.send_in_vain()
        await self.context.set_offline(False)

    async def send_in_vain(self) -> None:
        await self.page.locator("form button.primary").click()
        await self.page.locator("#send-failed").wait_for()
