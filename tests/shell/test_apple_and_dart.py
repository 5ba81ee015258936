import pytest

from fonn.shell.piped import plan_watch


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("xcodebuild -scheme Ferry -destination 'name=iPhone 16' test 2>&1 | tail -30", "xcodebuild"),
        ("swift test 2>&1 | tail", "swift test"),
        ("flutter test test/deck_test.dart | tail", "flutter test"),
        ("fvm flutter test | tail", "flutter test"),
        ("dart test | head", "dart test"),
    ],
)
def test_a_piped_run_is_watched(command, name):
    assert [run.name for run in plan_watch(command).runs] == [name]


@pytest.mark.parametrize("command", ["xcodebuild -scheme Ferry -showBuildSettings | head", "flutter run | tail"])
def test_a_query_or_an_app_is_not_watched(command):
    assert plan_watch(command).runs == []
