"""A solver's values as a table of text, made without running any of the solver's own code.

So nothing is asked of a value or of its class: each is read through the built-in type beneath.
"""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain, islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType, NoneType
from typing import Any

from mazesim.core.cells import Cell
from mazesim.core.map import Map
from mazesim.core.record import Value
from mazesim.language import tr, tr_count

MOST_LETTERS, MOST_ITEMS = 60, 8  # in a value's own few words
MOST_VARIABLES = 100
MOST_PARTS = (50, 25, 8)  # of a variable, of each of its parts, and of each of theirs
LONGEST_PATH = 1000  # letters: a path must be seen whole before the text is cut short

_SEQUENCES: dict[Any, str] = {list: "[]", deque: "[]", tuple: "()", bytearray: "[]"}
# By id, since even to compare or hash a class may run code of the solver's.
_PLAIN = set(map(id, (int, bool, float, complex, range, NoneType, str, Cell, Fraction, Decimal)))
_name_of, _bases_of, _members_of = (
    vars(type)[name].__get__ for name in ("__name__", "__mro__", "__dict__")
)


class Values:
    """Equal values share one place in the table."""

    def __init__(self, private: Callable[[str], str] = str) -> None:
        """`private` takes out of a text what must not be handed on."""
        self.table: list[Value] = []
        self.work = 0  # a measure of the time and the room that they have taken
        self._private = private
        self._places: dict[Value, int] = {}
        # What cannot change is known by its id. It is kept, or the id could pass to another.
        self._fixed: dict[int, tuple[int, object]] = {}
        self._filled: dict[tuple[object, ...], int] = {}  # what has only such parts, by theirs
        self._met: dict[tuple[int, int], int] = {}

    def afresh(self) -> None:
        """The solver has gone on, so its lists and objects may have changed."""
        self._met = {}

    def scope(self, name: str, variables: Iterable[tuple[str, object]]) -> int:
        parts = [(n, self.place_of(value)) for n, value in islice(variables, MOST_VARIABLES + 1)]
        if len(parts) > MOST_VARIABLES:
            parts[-1] = "…", self.add(Value(""))
        return self.add(Value(name, tuple(parts)))

    def add(self, value: Value) -> int:
        if (place := self._places.get(value)) is None:
            place = self._places[value] = len(self.table)
            self.table.append(value)
            self.work += 2 + len(value.parts)
        return place

    def place_of(self, value: Any, depth: int = 0) -> int:
        if known := self._fixed.get(id(value)):
            return known[0]
        if id(type(value)) in _PLAIN:
            self._fixed[id(value)] = (place := self.add(Value(self._plain(value)))), value
            return place
        if (met := self._met.get((id(value), depth))) is None:
            self.work += 1
            met = self._met[id(value), depth] = self._compound(value, depth)
        return met

    def _plain(self, value: Any) -> str:
        kind = type(value)
        if kind is int and value.bit_length() > 128:
            return tr_count(
                "an integer of {count:,} bit", "an integer of {count:,} bits", value.bit_length()
            )
        if kind is not str:
            return str(value)
        start, half = self._private(value[:LONGEST_PATH]), MOST_LETTERS // 2
        if len(start) <= MOST_LETTERS and len(value) <= LONGEST_PATH:
            return repr(start)
        # A text grows at its end, and is known by its start.
        return repr(f"{start[:half]}…{self._private(value[-LONGEST_PATH:])[-half:]}")

    def _compound(self, value: Any, depth: int) -> int:
        if depth == len(MOST_PARTS):
            return self.add(Value("…"))
        kind, most = type(value), MOST_PARTS[depth]
        base = next((b for b in (*_SEQUENCES, dict, set, frozenset) if issubclass(kind, b)), None)
        if base is None:
            return self._object(value, most, depth)
        size, items = base.__len__(value), _items(base, value, most)
        filling = (base, size, *map(id, items))
        if (place := self._filled.get(filling)) is not None:
            return place
        places = [self.place_of(item, depth + 1) for item in items]
        place = self.add(self._container(base, size, places))
        if all(id(item) in self._fixed for item in items):
            self._filled[filling] = place
            if kind is tuple and size == len(items):
                self._fixed[id(value)] = place, value
        return place

    def _container(self, base: Any, size: int, places: list[int]) -> Value:
        if base is dict:
            keys = [self._short(place) for place in places[::2]]
            pairs = [*zip(keys, places[1::2], strict=True)]
            parts = [(f"[{key}]", place) for key, place in pairs]
            texts = [f"{key}: {self._short(place)}" for key, place in pairs[-MOST_ITEMS:]]
        else:
            if base in _SEQUENCES:
                parts = [(f"[{at}]", place) for at, place in enumerate(places, size - len(places))]
            else:
                places.sort(key=lambda place: (len(text := self.table[place].text), text))
                parts = [("", place) for place in places]
            texts = [self._short(place) for place in places[-MOST_ITEMS:]]
        if size > len(parts):
            parts.insert(0, ("…", self.add(Value(tr("{rest:,} more", rest=size - len(parts))))))
        if base is tuple and size == 1:
            return Value(f"({texts[0]},)", tuple(parts))
        if not size and base in (set, frozenset):
            return Value("set()")
        return Value(_listed(texts, size, _SEQUENCES.get(base, "{}")), tuple(parts))

    def _object(self, value: Any, most: int, depth: int) -> int:
        kind = type(value)
        if kind is Map:
            return self.add(Value(repr(value)))
        if kind is FunctionType:
            return self.add(Value(tr("the function {name}", name=value.__name__)))
        name = _name_of(kind)
        found = {} if issubclass(kind, (type, ModuleType)) else _attributes(value)
        if issubclass(kind, Enum):
            member, number = found.get("_name_"), self.place_of(found.get("_value_"), depth + 1)
            words = f".{member}" if type(member) is str else f"({self._short(number)})"
            return self.add(Value(name + words))
        parts = [(n, self.place_of(each, depth + 1)) for n, each in islice(found.items(), most)]
        public = [part for part in parts if not part[0].startswith("_")] or parts
        shown = ", ".join(f"{n}={self._short(place)}" for n, place in public[:MOST_ITEMS])
        text = f"{name}({_cut(shown, MOST_LETTERS)})" if parts else tr("a {name}", name=name)
        return self.add(Value(text, tuple(parts)))

    def _short(self, place: int) -> str:
        return _cut(self.table[place].text, MOST_LETTERS // 2)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room]}…"


def _items(base: Any, value: Any, most: int) -> list[object]:
    """The newest: they are what the solver is working on. Of a dict, each key and its value."""
    if base is dict:
        # An OrderedDict finds its own order by hashing its keys.
        kinds_of_key = map(id, map(type, dict.keys(value)))
        is_ordered = type(value) is OrderedDict and _PLAIN.issuperset(kinds_of_key)
        pairs = value.items() if is_ordered else dict.items(value)
        return [*chain.from_iterable([*islice(reversed(pairs), most)][::-1])]
    if base is deque:
        return [*islice(deque.__reversed__(value), most)][::-1]
    if base in _SEQUENCES:
        return [*base.__getitem__(value, slice(-most, None))]
    return [*islice(base.__iter__(value), most)]  # a set does not know its newest


def _listed(texts: list[str], size: int, brackets: str) -> str:
    """As many of the last as fit, and at least one. A pair is never split."""
    count = tr_count("{count:,} item", "{count:,} items", size)
    room = MOST_LETTERS - (len(f"{count}: […]") if size > MOST_ITEMS else 0)
    while size > 2 and len(texts) > 1 and sum(map(len, texts)) + 2 * len(texts) > room:
        texts = texts[1:]
    if len(texts) == size:
        return ", ".join(texts).join(brackets)
    return f"{count}: " + ", ".join(["…", *texts]).join(brackets)


def _attributes(value: object) -> dict[str, object]:
    found: dict[str, object] = {}
    for members in map(_members_of, reversed(_bases_of(type(value)))):
        for name, slot in members.items() if "__slots__" in members else ():
            if type(slot) is MemberDescriptorType:
                with suppress(AttributeError):  # the slot is empty
                    found[name] = slot.__get__(value)
        if type(slot := members.get("__dict__")) in (GetSetDescriptorType, MemberDescriptorType):
            own = islice(dict.items(slot.__get__(value)), 2 * MOST_PARTS[0])
            found |= {name: each for name, each in own if type(name) is str}
    return found
