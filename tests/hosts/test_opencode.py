from hosts.events import FAILURE, LARGE, SAVED_AS, cut_event, event, model_reads, reply_to, write
from support import NOISY


def test_a_command_that_timed_out_is_left_alone():
    payload = event("opencode", NOISY)
    payload["output"]["metadata"]["exit"] = None
    assert reply_to("opencode", payload) is None


def test_only_the_metadata_can_name_a_saved_file():
    payload = cut_event("opencode", LARGE, write(SAVED_AS["opencode"], LARGE))
    payload["output"]["metadata"] = {"exit": 1, "truncated": False}
    assert FAILURE not in model_reads("opencode", payload)


def test_the_saved_file_follows_the_data_folder(home):
    path = write(SAVED_AS["opencode"].replace(".local/share", "data"), LARGE)
    assert FAILURE in model_reads("opencode", cut_event("opencode", LARGE, path), XDG_DATA_HOME=str(home / "data"))
