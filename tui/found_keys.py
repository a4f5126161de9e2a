"""Every key of the pane or dialog on screen, read from its bindings, so that none can be left out of the help."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widget import Widget

from likeness.tui.shell import Pane

HERE, EVERYWHERE, MOVING = "Keys here", "Everywhere", "Moving and typing"
LATER = "Not just now: these need another selection, focus or step"


@dataclass
class KeyGroup:
    """`keys` are by what they do. Unless `is_live`, they wait for another focus, selection or state."""

    title: str
    is_live: bool = True
    keys: dict[str, list[str]] = field(default_factory=dict)


def found_keys(screen: Screen[object]) -> list[KeyGroup]:
    """Those that work now come first."""
    app, around = screen.app, (screen.focused or screen).ancestors_with_self
    groups = {title: KeyGroup(title, title != LATER) for title in (HERE, LATER, EVERYWHERE, MOVING)}
    parts: dict[str, KeyGroup] = {}
    listed: set[tuple[str, str]] = set()

    def add(group: KeyGroup, binding: Binding) -> None:
        key, meaning = app.get_key_display(binding), binding.tooltip or binding.description or "Move"
        if (key, meaning) not in listed:
            listed.add((key, meaning))
            group.keys.setdefault(meaning, []).append(key)

    for node, binding, enabled, _ in sorted(screen.active_bindings.values(), key=lambda key: not key.binding.show):
        if enabled and (binding.id or not binding.system):
            is_own = binding.id or binding.show or binding.key == "enter"
            add(groups[MOVING if not is_own else EVERYWHERE if node is app else HERE], binding)
    for binding in _declared(app):
        if binding.priority and app.check_action(binding.action, ()):  # These pass through a dialog.
            add(groups[EVERYWHERE], binding)
        elif not screen.is_modal:
            add(groups[LATER], binding)
    for widget in _widgets(screen):
        for binding in _declared(widget):
            if widget in around or isinstance(widget, Pane):
                add(groups[LATER], binding)
            else:
                title = _way_to(widget)
                add(parts.setdefault(title, KeyGroup(title, is_live=False)), binding)
    ordered = [groups[HERE], groups[LATER], *parts.values(), groups[EVERYWHERE], groups[MOVING]]
    return [group for group in ordered if group.keys]


def part_name(widget: Widget) -> str:
    """A part names itself by `PART`, or by the title on its frame."""
    title = widget.border_title and Text.from_markup(widget.border_title).plain
    return getattr(widget, "PART", "") or title or ""


def _way_to(widget: Widget) -> str:
    is_reached = any(widget in stop.ancestors_with_self for stop in widget.screen.focus_chain)
    return f"In {part_name(widget) or 'another part'}" + " (Tab goes there)" * is_reached


def _widgets(screen: Screen[object]) -> list[Widget]:
    """Hidden ones too, but not those of the other panes."""
    shown = next((pane for pane in screen.query(Pane) if pane.display), screen)
    return shown.walk_children(Widget, with_self=True)


def _declared(node: DOMNode) -> Iterator[Binding]:
    """As the user has mapped them. Textual offers only the active ones in public."""
    bindings = node._bindings.copy()
    bindings.apply_keymap(node.app._keymap)
    return (binding for _, binding in bindings if binding.id)
