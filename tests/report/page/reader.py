"""A reader of the page, who notes every console message, error, alert and request as trouble."""

import csv
import io

from netpathid.report.page import address

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
# The view is whole when the page is at the address and no longer busy.
GO = """async (hash) => {
  const main = document.querySelector("main");
  if (hash !== null && new URL(hash, location).hash !== location.hash) {
    main.setAttribute("aria-busy", true);
    location.hash = hash;
  }
  if (main.getAttribute("aria-busy") === "true")
    await new Promise((resume, fail) => {
      const watcher = new MutationObserver(() => {
        if (main.getAttribute("aria-busy") === "false") resume(watcher.disconnect());
      });
      watcher.observe(main, { attributeFilter: ["aria-busy"] });
      onunhandledrejection = ({ reason }) => fail(new Error(`${hash}: ${reason.stack}`));
    });
}"""

PRINTED = """() => {
  const [styles] = [...document.styleSheets[0].cssRules].filter((own) => own.media?.mediaText === "print");
  styles.media.mediaText = "all";
  dispatchEvent(new Event("beforeprint"));
  const words = document.body.innerText;
  dispatchEvent(new Event("afterprint"));
  styles.media.mediaText = "print";
  return words;
}"""
OFFERED = """async (button) => {
  const [{ createObjectURL }, { prototype }, found] = [URL, HTMLAnchorElement, {}];
  URL.createObjectURL = (blob) => (found.blob = blob);
  prototype.click = function () { found.name = this.download; };
  button.click();
  URL.createObjectURL = createObjectURL;
  delete prototype.click;
  return [found.name, await found.blob.text()];
}"""


class Reader:
    def __init__(self, browser):
        # Half the resolution takes a quarter of the painting, and changes no layout.
        page = browser.new_page(device_scale_factor=0.5)
        self.page, self.trouble, self.file = page, [], ""
        page.set_default_timeout(15_000)
        page.on("console", lambda message: self.trouble.append(message.text))
        page.on("pageerror", lambda error: self.trouble.append(error.stack))
        page.on("dialog", lambda alert: (self.trouble.append(alert.message), alert.dismiss()))
        page.on(
            "request",
            lambda own: own.url.startswith(("data:", "blob:", self.file)) or self.trouble.append(own),
        )

    def open(self, path):
        self.file = path.as_uri()
        self.page.goto(self.file)
        self.go(None)

    def go(self, hash):
        self.page.evaluate(GO, hash)
        return self.page.locator("main")

    def search(self, text):
        self.page.get_by_label("Search the study").fill(text)
        self.page.keyboard.press("Enter")

    def ask(self, question, cohort=""):
        """What the page says first."""
        return self.go(address("ask", question, cohort)).locator(".lead").inner_text()

    def unfolded(self, hash):
        folds = self.go(hash).locator("details")
        folds.evaluate_all("(folds) => folds.forEach((fold) => fold.fill())")
        return self.page.locator("main").text_content()

    def printed(self):
        """The words on paper. Not every browser can be told to take the styles for print."""
        return self.page.evaluate(PRINTED)

    def table(self, key):
        return self.page.locator(f'[data-table="{key}"]')

    def column(self, key, title):
        return self.table(key).locator(f'td[data-label="{title}"]').all_text_contents()

    def wait_for_sort(self, key):
        """DataTables sorts a moment after the click, and the address then says so."""
        self.page.wait_for_function("(key) => location.hash.includes(`${key}.sort=`)", arg=key)

    def saved(self, key, button):
        with self.page.expect_download() as saving:
            self.table(key).get_by_role("button", name=button).click()
        return io.BytesIO(saving.value.path().read_bytes())

    def offered(self, place, button):
        """The name and text that a button saves. Playwright is not told of Firefox's downloads."""
        return place.get_by_role("button", name=button).evaluate(OFFERED)

    def saved_rows(self, key):
        return list(csv.DictReader(self.offered(self.table(key), "Save CSV")[1].splitlines()))

    def check_view(self, hash):
        text = self.go(hash).inner_text()
        assert not any(word in text for word in ("undefined", "NaN", "[object", "Not found", "null%")), hash
        assert self.page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, hash
        assert self.page.locator("main :is(u, img, script, [onerror])").count() == 0, hash
