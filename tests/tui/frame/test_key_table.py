import re

from likeness.tui.key_table import bindings
from support.command import likeness


def test_keys_lists_every_binding_as_the_user_has_mapped_it(home):
    (home / "config.toml").write_text('[keys]\n"app.search" = "ctrl+f, slash"\n')
    rows = {row["id"]: row for row in likeness("keys", "--json").json["keys"]}
    assert rows.keys() == bindings().keys()
    assert (rows["app.search"]["keys"], rows["review.redact"]["keys"]) == (["ctrl+f", "slash"], ["r"])
    assert all(row["action"] for row in rows.values())
    assert re.search(r"Privacy review +r +review.redact +Redact", likeness("keys").out)


def test_no_key_is_one_that_terminals_take_for_another():
    taken = re.compile(r"ctrl\+([mhi\d]|enter|tab|left_square_bracket)|alt\+\d")
    bound = [key for binding in bindings().values() for key in binding.key.split(",")]
    assert bound
    assert not list(filter(taken.fullmatch, bound))
