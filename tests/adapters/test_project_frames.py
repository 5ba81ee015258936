"""A frame is a library's only on evidence. Each trace has frames of the project that look like a library's."""

import pytest
from support import dry_run

NAMES = ("alder", "beech", "cherry")


def rows(pattern, names=NAMES):
    return [pattern.replace("NAME", name).replace("Name", name.title()) for name in names]


def jvm(own):
    library = rows("\tat org.junit.runners.Name.run(Name.java:9)", ("dock", "elder", "fir"))
    return ["java.lang.IllegalStateException: no", "\tat java.base/java.util.List.of(List.java:3)"], own, library, []


def dotnet(own):
    library = rows("   at System.Threading.Name.Run(Object state)", ("dock", "elder", "fir"))
    return ["System.InvalidOperationException: no", "   at System.Linq.ThrowHelper.Throw()"], own, library, []


def python(own):
    library = rows('  File "/usr/lib/python3.11/unittest/NAME.py", line 9, in run', ("dock", "elder", "fir"))
    opening = ["Traceback (most recent call last):", '  File "/srv/shop/main.py", line 3, in main']
    return opening, own, library, ['  File "/srv/shop/till.py", line 3, in add', "ValueError: no"]


def node(own):
    library = rows("    at run (/srv/shop/node_modules/NAME/index.js:9:1)", ("dock", "elder", "fir"))
    return ["TypeError: no", "    at add (/srv/shop/till.js:3:1)"], own, library, []


def go(own):
    own = [line for source in own for line in ("shop.Add()", source)]
    library = [
        *("testing.tRunner()", "\t/usr/local/go/src/testing/testing.go:9 +0x1d"),
        *("example.com/dock.Run()", "\t/srv/shop/vendor/example.com/dock/run.go:9 +0x1d"),
        *("example.com/fir.Run()", "\t/root/go/pkg/mod/example.com/fir@v1.2.0/run.go:9 +0x1d"),
    ]
    opening = ["panic: no", "", "goroutine 1 [running]:", "main.add()", "\t/srv/shop/till.go:3 +0x1d"]
    return opening, own, library, []


def rust(own):
    library = rows("   8: core::ops::Name::call_once_and_for_all", ("dock", "elder", "fir"))
    opening = ["thread 'main' panicked at src/main.rs:3:1:", "no", "stack backtrace:", "   0: rust_begin_unwind"]
    return opening, own, library, []


def rspec(own):
    library = rows("     # /var/lib/gems/3.1.0/gems/NAME-1.2.0/lib/run.rb:9:in `run'", ("dock", "elder", "fir"))
    opening = ["Failures:", "", "  1) Till adds", "     Failure/Error: add", "", "       no", "     # ./till.rb:3"]
    return opening, own, library, ["", "Finished in 0.1 seconds", "1 example, 1 failure"]


def phpunit(own, project="/srv/shop"):
    library = rows(f"{project}/vendor/acme/NAME/src/Run.php:9", ("dock", "elder", "fir"))
    opening = ["There was 1 error:", "", "1) TillTest::testAdds", "LogicException: no", "", f"{project}/Till.php:3"]
    closing = [f"{project}/tests/TillTest.php:5", "", "ERRORS!", "Tests: 1, Assertions: 0, Errors: 1."]
    return opening, own, library, closing


TRACES = {
    "jvm, in a folder": jvm(rows("\tat org.hibernate.shop.Name.add(Name.java:4) ~[classes/:na]")),
    "jvm, in a boot jar": jvm(rows("\tat io.netty.shop.Name.add(Name.java:4) ~[!/:0.0.1]")),
    "jvm, in a jar with no version": jvm(rows("\tat okio.shop.Name.add(Name.java:4) [app.jar:?]")),
    "jvm, in a snapshot": jvm(rows("\tat feign.shop.Name.add(Name.java:4) ~[shop-1.0-SNAPSHOT.jar:na]")),
    "jvm, told once": jvm(
        ["\tat okio.shop.A.add(A.java:4) ~[main/:na]", *rows("\tat okio.shop.Name.add(Name.java:4)")]
    ),
    "jvm, under a shared root": jvm(rows("\tat io.vertx.shop.Name.add(Name.java:4)")),
    "jvm, from a template": jvm(rows("\tat org.hibernate.tutorial.Name.add(Name.java:4)")),
    "dotnet, a plain word": dotnet(rows("   at Castle.Tours.Name.Add(Int32 price)")),
    "dotnet, told once": dotnet(["   at Polly.Shop.A.Add() in /srv/A.cs:line 4", *rows("   at Polly.Shop.Name.Add()")]),
    "dotnet, mapped": dotnet(
        [*rows("   at Polly.Shop.Name.Add() in /_/Name.cs:line 4"), "   at Polly.Shop.Tests.A.B() in /_/A.cs:line 4"]
    ),
    "python, lib": python(rows('  File "/opt/till/lib/python3/NAME.py", line 4, in add')),
    "python, windows": python(rows('  File "C:\\work\\Python\\lib\\NAME.py", line 4, in add')),
    "python, a longer name": python(rows('  File "/srv/web-site-packages/NAME/add.py", line 4, in add')),
    "node, a longer name": node(rows("    at add (/srv/prune_node_modules/NAME.js:4:1)")),
    "node, compiled": node(rows("    at add (/srv/shop/node_modules/.cache/NAME.js:4:1)")),
    "go, vendor": go(rows("\t/srv/shop/internal/vendor/NAME.go:4 +0x1d")),
    "go, mod": go(rows("\t/srv/shop/pkg/mod/NAME.go:4 +0x1d")),
    "go, beside the library": go(rows("\t/usr/local/go/src/shop/NAME.go:4 +0x1d")),
    "rust, a trait": rust(rows("   4: <alloc::vec::Vec<T> as shop::Name>::add")),
    "rust, a crate": rust(rows("   4: test::adds_NAME_to_the_till_and_rounds")),
    "rust, a folder": rust(rows("   4: shop::add\n             at ./src/sysdeps/NAME.rs:4:1")),
    "ruby, gems": rspec(rows("     # ./gems/billing/lib/NAME.rb:4:in `add'")),
    "ruby, vendor": rspec(rows("     # ./app/models/vendor/NAME.rb:4:in `add'")),
    "ruby, lib": rspec(rows("     # ./lib/ruby/NAME.rb:4:in `add'")),
    "php, vendor": phpunit(rows("/srv/shop/app/vendor/Name.php:4")),
    "php, views": phpunit(rows("/srv/shop/resources/views/vendor/mail/html/NAME.blade.php:4")),
    "php, under vendor": phpunit(rows("/home/vendor/shop/src/Name.php:4"), "/home/vendor/shop"),
}


@pytest.mark.parametrize("name", TRACES)
def test_the_projects_frames_stay_and_the_libraries_fold(name):
    opening, own, library, closing = TRACES[name]
    shown = dry_run("\n".join([*opening, *own, *library, *closing, ""]), "./check").text
    assert [line for line in own if line not in shown] == []
    assert "3 library frames" in shown
