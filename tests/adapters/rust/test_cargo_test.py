"""cargo test: what a failure's message is."""

from fonn.adapters import registry

WRONG_PANICS = """---- refuses_a_code stdout ----

thread 'refuses_a_code' (7291) panicked at lib.rs:7:23:
Box<dyn Any>
note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace
note: expected panic with string value,
 found non-string value: `TypeId(0x56ced5e4a15bd89050bb9674fa2df013)`
     expected substring: "zero"
---- refuses_zero stdout ----

thread 'refuses_zero' (7293) panicked at lib.rs:1:39:
nobody to share with
note: panic did not contain expected string
      panic message: "nobody to share with"
 expected substring: "zero"

failures:
    refuses_a_code
    refuses_zero
"""


def test_a_panic_that_was_not_the_expected_one_is_told_by_libtests_note():
    code, zero = registry.run("cargo_test", WRONG_PANICS.split("\n"), frozenset()).problems
    assert code.message.startswith("note: expected panic with string value,\nfound non-string value")
    assert zero.message.split("\n") == [
        "note: panic did not contain expected string",
        'panic message: "nobody to share with"',
        'expected substring: "zero"',
    ]
    assert zero.raised_at[1] == "lib.rs:1:39"
