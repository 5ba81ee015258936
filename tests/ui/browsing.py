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
box.select();
box.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true}));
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
ORIGINAL, RESULT = 0, 1


class Browser:
    def __init__(self, driver, address):
        self.driver = driver
        self.address = address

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
        self.until(lambda: any(text in row for row in self.driver.execute_script(ROWS_IN_VIEW, pane)))

    def paste(self, text, times=1, ending=""):
        self.driver.execute_script(PASTE, text, times, ending)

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
