"""A project whose Jest run prints about 3 MB: thousands of failures, of seven causes, in many suites."""

import os
import subprocess
from pathlib import Path

SUITES = 29
ROWS = 14
SOURCES = {
    "package.json": '{"name": "bookshop", "jest": {"transform": {}}}',
    "src/tax.js": """\
const RATES = { books: { share: 0.07 }, gifts: { share: 0.19 } };

function taxOn(item) {
  const rate = RATES[item.kind];
  return Math.round(item.price * rate.share);
}

module.exports = { taxOn };
""",
    "src/cart.js": """\
const { taxOn } = require("./tax");

function total(items) {
  return items.reduce((sum, item) => sum + item.price + taxOn(item), 0);
}

function postage(grams) {
  return Math.floor(grams / 500) * 120;
}

function receipt(name, price) {
  return { customer: name, lines: [{ price, currency: "USD" }], paid: false };
}

async function reserve(shelf) {
  await null;
  throw new Error(`shelf ${shelf} is locked by another order`);
}

module.exports = { total, postage, receipt, reserve };
""",
}
SUITE = """\
const cart = require("../src/cart");
const rows = Array.from({ length: ROWS }, (_, row) => FIRST + row);

describe("the NAME shelf", () => {
  test.each(rows)("adds the tax on map %i", (price) => {
    expect(cart.total([{ kind: "maps", price }])).toBeGreaterThan(price);
  });

  test.each(rows)("charges postage for %i grams", (grams) => {
    expect(cart.postage(grams)).toBe(Math.ceil((grams + 0.5) / 500) * 120 + grams);
  });

  test.each(rows)("writes receipt %i in euros", (price) => {
    const expected = { customer: "NAME", lines: [{ price, currency: "EUR" }], paid: false };
    expect(cart.receipt("NAME", price)).toEqual(expected);
  });

  test.each(rows)("reserves copy %i", async (copy) => {
    await cart.reserve(copy % 3);
  });

  test.each(rows)("refunds order %i", (order) => {
    cart.refund(order);
  });

  test.each(rows)("refuses a weight of -%i", (grams) => {
    expect(() => cart.postage(-grams)).toThrow("negative");
  });

  test.each(rows)("tells the customer of order %i", (order) => {
    const notify = jest.fn();
    notify("queued", order);
    expect(notify).toHaveBeenCalledWith("sent", order);
  });

  test.each(rows)("totals book %i", (price) => {
    expect(cart.total([{ kind: "books", price }])).toBeGreaterThan(0);
  });
});
"""


def failing_jest_run(folder):
    """`TEST_NODE_TOOLS` names the folder where Jest is installed, as for the tests of real tools."""
    files = dict(SOURCES)
    for number in range(SUITES):
        name = f"aisle{number}"
        suite = SUITE.replace("ROWS", str(ROWS)).replace("FIRST", str(100 + 37 * number)).replace("NAME", name)
        files[f"tests/{name}.test.js"] = suite
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    jest = Path(os.environ["TEST_NODE_TOOLS"], "node_modules", ".bin", "jest")
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TMPDIR": str(folder)}
    run = subprocess.run(
        [jest, "--runInBand"], cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert "\nTests: " in run.stdout, run.stdout[-2_000:]
    return run.stdout
