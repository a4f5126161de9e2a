"""Whether every key of what is on screen can be found from there."""

from textual.binding import Binding
from textual.widget import Widget

from likeness.tui.dialogs.help import Help
from likeness.tui.found_keys import found_keys
from likeness.tui.shell import Pane
from likeness.tui.widgets.key_bar import KeyBar


def declared_on(screen):
    """By id, from the classes of all that the screen holds. A subclass's key replaces its parent's."""
    found = {}
    for widget in screen.walk_children(Widget, with_self=True):
        if all(pane.display for pane in widget.ancestors_with_self if isinstance(pane, Pane)):
            keys = (key for kind in reversed(type(widget).__mro__) for key in vars(kind).get("BINDINGS", ()))
            by_key = {name: key for key in keys if isinstance(key, Binding) for name in key.key.split(",")}
            found |= {key.id: key for key in by_key.values() if key.id}
    return found


def assert_keys_can_be_found(app):
    screen = app.screen
    if isinstance(screen, Help) or not screen.query(KeyBar):  # The palette is Textual's.
        return
    bar = screen._compositor.render_strips()[-1].text
    working = [active.binding for active in screen.active_bindings.values() if active.binding.action.endswith("help")]
    assert any(f"{app.get_key_display(key)} Help" in bar for key in working), f"{screen} does not offer help: {bar}"
    listed = {meaning for group in found_keys(screen) for meaning in group.keys}
    missing = [name for name, key in declared_on(screen).items() if (key.tooltip or key.description) not in listed]
    assert not missing, f"The help of {screen} lacks {missing}"
