"""Using the page in a real browser."""

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

IS_IN_SIGHT = """
const box = document.querySelector(arguments[0]).getBoundingClientRect();
const atItsMiddle = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
return box.width > 0 && Boolean(atItsMiddle?.closest(`${arguments[0]}, .pane`));
"""
BOXES = """
const nodes = [...document.querySelectorAll(arguments[0])].filter((node) => node.checkVisibility());
return nodes.map((node) => node.getBoundingClientRect().toJSON());
"""
PASTE = """
const data = new DataTransfer();
data.setData("text/plain", arguments[0].repeat(arguments[1]) + arguments[2]);
const box = document.getElementById("text");
box.focus();
box.select();
box.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true}));
"""
COPY = """
const text = arguments[0];
document.addEventListener("copy", (event) => {
  event.stopPropagation();
  event.preventDefault();
  event.clipboardData.setData("text/plain", text);
}, {capture: true, once: true});
"""
VISIBLE_TEXTS = """
const nodes = [...document.querySelectorAll(arguments[0])];
return nodes.filter((node) => node.checkVisibility()).map((node) => node.textContent);
"""
ROWS_IN_VIEW = """
const pane = document.querySelectorAll("section:not([hidden]) .pane")[arguments[0]];
const top = pane.getBoundingClientRect().top;
return [...pane.querySelectorAll(".row")]
  .filter((row) => row.getBoundingClientRect().top >= top && row.getBoundingClientRect().top < top + pane.clientHeight)
  .map((row) => row.textContent);
"""
# Timers that only wait for the current event to end still run.
HOLD_TIMERS = """
const [start, stop, held] = [setTimeout, clearTimeout, new Map()];
let lastId = 0;
window.setTimeout = (action, delay) => (delay ? (held.set(--lastId, action), lastId) : start(action));
window.clearTimeout = (id) => held.delete(id) || stop(id);
window.heldTimers = held;
window.runTimers = () => [...held].forEach(([id, action]) => held.delete(id) && action());
"""
# The server has answered a held request. `repliesRead` counts those that the page has since read.
HOLD_REPLIES = """
const [route, send] = [arguments[0], fetch];
const released = new Promise((resolve) => (window.releaseReplies = resolve));
window.repliesRead = 0;
window.fetch = async (address, options) => {
  if (!String(address).includes(`/api/${route}`)) return send(address, options);
  const response = await send(address, {...options, signal: null});
  const reply = await response.json();
  await released;
  return {ok: response.ok, json: async () => (repliesRead++, reply)};
};
"""
ORIGINAL, RESULT = 0, 1


class Browser:
    def __init__(self, driver, page):
        self.driver = driver
        self.address = page.address
        self.server = page.process

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def hold_timers(self):
        self.run(HOLD_TIMERS)

    def hold_replies(self, route):
        self.run(HOLD_REPLIES, route)

    def release_replies(self):
        self.run("releaseReplies()")
        self.until(lambda: self.run("return repliesRead"))

    def value(self, selector):
        return self.find(selector).get_property("value")

    def rows_in_view(self, pane):
        return self.run(ROWS_IN_VIEW, pane)

    def press_with_control(self, keys):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(keys).key_up(Keys.CONTROL).perform()

    def open(self, place=""):
        self.driver.get(self.address + place)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(VISIBLE_TEXTS, selector)

    def until(self, condition):
        return WebDriverWait(self.driver, 90, 0.1, [StaleElementReferenceException]).until(lambda _: condition())

    def sees(self, selector, text):
        self.until(lambda: any(text in found for found in self.texts(selector)))

    def in_view(self, pane, text):
        self.until(lambda: any(text in row for row in self.rows_in_view(pane)))

    def paste(self, text, times=1, ending=""):
        self.driver.execute_script(PASTE, text, times, ending)

    def paste_by_keys(self, text):
        """Through the clipboard, wherever the focus is."""
        self.run(COPY, text)
        self.press_with_control("cv")

    def reload(self):
        self.driver.refresh()

    def place(self):
        return self.driver.current_url.partition("#")[2]

    def holds(self, text):
        """Whether the text is anywhere in the document, seen or not."""
        fields = "return [...document.querySelectorAll('input, textarea')].map((field) => field.value).join()"
        return text in self.driver.page_source + self.driver.execute_script(fields)

    def boxes(self, selector):
        return self.driver.execute_script(BOXES, selector)

    def is_in_sight(self, selector):
        return self.driver.execute_script(IS_IN_SIGHT, selector)

    def emulate(self, command, **values):
        self.driver.execute_cdp_cmd(f"Emulation.{command}", values)

    def narrow(self):
        self.emulate("setDeviceMetricsOverride", width=375, height=700, deviceScaleFactor=1, mobile=False)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(60):
            self.press(Keys.TAB)
            if self.driver.execute_script("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"the keyboard does not reach {selector}")
