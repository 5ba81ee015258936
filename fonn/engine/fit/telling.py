"""How much is told of a set of groups. Each method tells more, as far as the selection's room goes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice

from fonn.adapters.problem import Problem
from fonn.engine.fit import examples
from fonn.engine.fit.details import Details
from fonn.engine.fit.selection import PATIENCE, Selection, spans_of, until_spent
from fonn.engine.groups import wording
from fonn.engine.groups.group import Group, is_diagnostic, merged_until
from fonn.engine.groups.novelty import UNLIKE, most_novel_first
from fonn.engine.render import LONGEST_NOTE, Note, clipped
from fonn.engine.streams import Streams

_HEAD_LENGTHS = (LONGEST_NOTE, 260, 210)
# A reader takes in about this much of heads at a glance. Past it, near copies are easier to read as one group.
_ROOM_FOR_UNMERGED_HEADS = 2_000
_SHORTEST_HEAD, _LONGEST_TITLE = 30, 80
_LINES_OF_A_HEADING = 3
_SHORTEST_EXAMPLE, _EXAMPLE_OF_A_KNOWN_MESSAGE = 350, 450
_MOST_OWNERS = 3
_MOST_EARLY_EXAMPLES = 5
_MOST_GROUPS_IN_A_CUT = 3


class Telling:
    """`noun` is what its markers call a group, and `since` the id of the last run, if that is known."""

    def __init__(self, groups: list[Group], noun: str, since: str, streams: Streams, selection: Selection) -> None:
        self.seen: list[Group] = []
        """Other groups, which count but which the model has already read."""
        self._unmerged = groups
        self._noun = noun
        self._since = since
        self._lines = streams.bare
        self._owners = streams.owners
        self._selection = selection
        self._groups = groups
        self._told: list[Group] = []
        """The groups that have a head, in the order in which they get room."""
        self._numbers: dict[Group, int] = {}
        self.details = Details({}, since, selection, self._needs_a_name)
        self._starts_of: dict[Group, list[int]] = {}
        self._first_of_their_message: set[Group] = set()
        self._of_the_rest: list[Note] = []
        self._whose: dict[Group, str] = {}
        self._longest_head = LONGEST_NOTE
        self._shown: set[Problem] = set()
        self._with_an_example: set[Group] = set()
        self._named: set[Group] = set()
        self._statements: dict[Group, int] = {}

    @property
    def count(self) -> int:
        return len(self._groups) + len(self.seen)

    def heads(self) -> None:
        """Each group's count, message and place. Heads shorten, and then groups merge, until they fit."""
        selection = self._selection
        room = min(selection.room, _ROOM_FOR_UNMERGED_HEADS)
        if not self._shorten_heads_to(room):
            # The rest is for the variants that the merging hides.
            self._groups = merged_until(self._groups, self._size_of_head, room * 2 // 3)
            self._shorten_heads_to(room * 2 // 3)
        by_lead = {group.lead: group for group in self._groups}
        order = [by_lead[lead] for lead in most_novel_first(list(by_lead), (), selection.room // _SHORTEST_HEAD)]
        order.sort(key=lambda group: not group.has_news)

        def tell(count: int) -> None:
            self._told = order[:count]
            in_place = sorted(self._told, key=lambda group: group.lead.first.span[0])
            self._numbers = {group: number for number, group in enumerate(in_place, 1)}
            self._of_the_rest = self._note_of_the_rest()

        self._grow_heads(tell, 0, len(order))
        titles = {group: f"{self._noun} {number}" for group, number in self._numbers.items()}
        self.details = Details(titles, self._since, selection, self._needs_a_name)
        self._starts_of = {group: [one.span[0] for one in group.members] for group in self._numbers}
        # Of a group with another's message, only the failing statement is news.
        firsts = {group.lead.gist or group: group for group in reversed(self._told)}
        self._first_of_their_message = set(firsts.values())

    def whole_heads(self) -> None:
        longest, self._longest_head = self._longest_head, LONGEST_NOTE
        if not self._restate_heads():
            self._longest_head = longest

    def statements(self) -> None:
        """The failing statement goes in the head of a group whose example does not show it."""
        tests = (group for group in self._told if not is_diagnostic(group.lead.first))
        found = ((group, examples.statement_of(group.lead.first, self._lines)) for group in tests)
        lines = [(group, line) for group, line in found if line is not None]

        def give(count: int) -> None:
            self._statements = dict(lines[:count])

        self._grow_heads(give, 0, len(lines))

    def examples(self) -> None:
        """One for each of the first few groups."""
        self._give_examples(self._told[:_MOST_EARLY_EXAMPLES])

    def further_examples(self) -> None:
        """One for each other group. Where groups had to merge, their variants say more in the same room."""
        if len(self._groups) == len(self._unmerged):
            others = (group for group in self._told if group in self._first_of_their_message)
            self._give_examples([group for group in others if group not in self._with_an_example])

    def whole_examples(self) -> None:
        until_spent(self._show(group.lead.first) for group in self._told if group in self._first_of_their_message)
        self._restate_heads()
        self.details.restate()

    def examples_of_unlike_variants(self) -> None:
        group_of = {one: group for group in self._told for one in group.variants}
        unlike = (variant for variant, novelty in self.details.novelties.items() if novelty >= UNLIKE)
        for variant in islice(unlike, PATIENCE):
            self._show_another(variant.first, group_of[variant])

    def traces_of_examples(self) -> None:
        """The frames from the message down to the test, where the message was too long to be shown with them."""
        for group in self._told[:_MOST_EARLY_EXAMPLES]:
            first = group.lead.first
            if first.message_lines and first.test_place and self._selection.is_kept(first.span[0]):
                trace = range(max(first.message_lines) + 1, first.test_place[0] + 1)
                self._selection.keep(spans_of([line for line in first.span if line in trace]))

    def unrepeated_diagnostics(self) -> None:
        """Those with a group's message that their adapter does not take for repeats, since their other lines differ."""
        others = ((one, group) for group in self._told for one in group.members if one is not group.lead.first)
        group_of = {one: group for one, group in others if is_diagnostic(one) and one.listed_at is None}
        known = {self._text_of(one) for one in (*self._shown, *(group.lead.first for group in self._told))}
        by_text: dict[tuple[str, ...], Problem] = {}
        # A compiler's later errors often follow from its first.
        for one in sorted(group_of, key=lambda one: one.span[0]):
            by_text.setdefault(self._text_of(one), one)
        for one in islice((one for text, one in by_text.items() if text not in known), PATIENCE):
            self._show_another(one, group_of[one])

    def names_for_places(self) -> None:
        """Where a head has no place, only a test's name says where to look."""
        self._name([group for group in self._told if not group.lead.place])

    def names(self) -> None:
        """A lone failure's name goes in its head."""
        self._name([group for group in self._told if group.count == 1])
        self.details.names()

    def contents_of(self, start: int, stop: int) -> str:
        """The end of a cut's marker: how many problems of which groups start in it."""
        counts = {group: bisect_left(own, stop) - bisect_left(own, start) for group, own in self._starts_of.items()}
        found = [group for group, count in counts.items() if count]
        if not found:
            return ""
        kinds = {group.lead.first.kind for group in found}
        count = wording.counted(sum(counts.values()), kinds.pop() if len(kinds) == 1 else "problem")
        if len(found) > _MOST_GROUPS_IN_A_CUT:
            return f": {count} of {len(found)} {self._noun}s"
        numbers = ", ".join(str(self._numbers[group]) for group in found)
        return f": {count} of {self._noun}{'s' if len(found) > 1 else ''} {numbers}"

    def _name(self, groups: list[Group]) -> None:
        named = self._named
        waiting = [group for group in groups if group.lead.first.name and group not in named]

        def name(count: int) -> None:
            self._named = {*named, *waiting[:count]}

        self._grow_heads(name, 0, len(waiting))

    def _text_of(self, problem: Problem) -> tuple[str, ...]:
        return tuple(filter(None, (self._lines[line].strip() for line in problem.span)))

    def _needs_a_name(self, group: Group) -> bool:
        first = group.lead.first
        return bool(first.name) and first not in self._shown and not self._name_in_head(group)

    def _shorten_heads_to(self, room: int) -> bool:
        if len(self._groups) * _SHORTEST_HEAD > room:
            self._longest_head = _HEAD_LENGTHS[-1]
            return False
        for longest in _HEAD_LENGTHS:
            self._longest_head = longest
            if sum(map(self._size_of_head, self._groups)) <= room:
                return True
        return False

    def _size_of_head(self, group: Group) -> int:
        return self._selection.size_of(wording.head(group, f"{self._noun} 10 of 10", self._since, self._longest_head))

    def _size_of(self, problem: Problem) -> int:
        return sum(self._selection.cost(*span) for span in spans_of(problem.span))

    def _heads(self) -> list[Note]:
        notes = [Note(group.lead.first.span[0], self._head(group)) for group in self._numbers]
        notes += self._of_the_rest
        if self.seen and notes:
            groups = wording.counted(len(self.seen), f"more {self._noun}")
            text = f"shown above: {groups}, with {wording.counts_of(self.seen)}"
            notes.append(Note(len(self._lines) - 1, text, is_after=True))
        return notes

    def _note_of_the_rest(self) -> list[Note]:
        rest = [group for group in self._groups if group not in self._numbers]
        if not rest:
            return []
        text = f"no room for {wording.counted(len(rest), f'more {self._noun}')}, with {wording.counts_of(rest)}"
        return [Note(max(group.lead.first.span[-1] for group in self._groups), text, is_after=True)]

    def _grow_heads(self, apply: Callable[[int], None], least: int, most: int) -> None:
        """Apply the largest number with which the heads fit."""

        def notes(count: int) -> list[Note]:
            apply(count)
            return self._heads()

        apply(self._selection.set_most_notes((self, "heads"), notes, least, most))
        self._restate_heads()

    def _head(self, group: Group) -> str:
        first, title = group.lead.first, f"{self._noun} {self._numbers[group]} of {self.count}{self._owners_of(group)}"
        name = self._name_in_head(group)
        longest = self._longest_head + len(name)
        head = wording.head(group, title, self._since, longest, is_shown=first in self._shown, name=name)
        line = self._statements.get(group)
        if line is None or self._selection.is_kept(line):
            return head
        return wording.with_statement(head, self._lines[line])

    def _owners_of(self, group: Group) -> str:
        """A marker quotes lines without their prefixes, so it says in which programs or jobs the group is."""
        if self._owners and group not in self._whose:
            names = list(dict.fromkeys(filter(None, (self._owners.get(one.span[0]) for one in group.members))))
            listed = clipped(", ".join(names[:_MOST_OWNERS]), _LONGEST_TITLE)
            more = f" and {len(names) - _MOST_OWNERS} more" if len(names) > _MOST_OWNERS else ""
            self._whose[group] = f" (in {listed}{more})" if names else ""
        return self._whose.get(group, "")

    def _name_in_head(self, group: Group) -> str:
        if group not in self._named:
            return ""
        first = group.lead.first
        name = first.name if group.count == 1 else f"such as {first.name}"
        if first in self._shown:
            is_there = any(first.name in self._lines[line] for line in first.span[:_LINES_OF_A_HEADING])
            return "" if is_there else clipped(name, LONGEST_NOTE - _LONGEST_TITLE)
        return name if self._size_of_head(group) + len(name) <= LONGEST_NOTE else ""

    def _restate_heads(self) -> bool:
        return self._selection.set_notes((self, "heads"), self._heads())

    def _give_examples(self, groups: list[Group]) -> None:
        """The shortest go first and leave what they do not need to the others."""
        selection = self._selection
        waiting = groups[: max(selection.room // _SHORTEST_EXAMPLE, 1)]
        waiting.sort(key=lambda group: (not group.has_news, self._size_of(group.lead.first)))
        for position, group in enumerate(waiting):
            share = selection.room // (len(waiting) - position)
            if group not in self._first_of_their_message:
                share = min(share, _EXAMPLE_OF_A_KNOWN_MESSAGE)
            problem = group.lead.first
            if self._size_of(problem) > share or not self._show(problem):
                selection.keep(spans_of(examples.abridged(problem, self._lines, selection, share - _SHORTEST_HEAD)))
        self._with_an_example.update(waiting)
        self._restate_heads()

    def _show_another(self, problem: Problem, group: Group) -> None:
        """Under a marker, since it may stand among another group's lines."""
        heading = Note(problem.span[0], f"also in {self._noun} {self._numbers[group]}:")
        if problem not in self._shown and self._selection.set_notes(problem, [heading]) and not self._show(problem):
            self._selection.set_notes(problem, ())

    def _show(self, problem: Problem) -> bool:
        fits = self._selection.keep(spans_of(problem.span))
        if fits:
            self._shown.add(problem)
        return fits
