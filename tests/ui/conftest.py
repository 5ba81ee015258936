import os
import shutil

import pytest
from ui.serving import serving

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage --disable-smooth-scrolling "
    "--window-size=1280,1000"
)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    # The server's tests also run where Selenium is not installed.
    from selenium import webdriver

    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and chromedriver, "these tests need chromium and chromedriver on the PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver, env=environment)) as started:
        yield started


@pytest.fixture
def browser(driver):
    from ui.browsing import Browser

    with serving() as page:
        yield Browser(driver, page)
        loaded = driver.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
        driver.get("about:blank")
        driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": ""})
    assert loaded and all(name.startswith(f"http://127.0.0.1:{page.port}/") for name in loaded)
    assert [entry for entry in driver.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def playground(browser):
    browser.open()
    browser.sees(".headline", "% shorter")
    return browser
