"""Finding a secondary item that was misspelt. The item that was meant would silently be primary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable

from . import _core
from ._errors import InputError

# Shorter names, such as "r1" and "c1", often differ by one letter on purpose.
FEWEST_LETTERS = 4


def _plain(item: Hashable) -> str:
    """The item's name without its letter case, its spaces and the form of its accents."""
    import unicodedata

    return "".join(unicodedata.normalize("NFKC", _core.name(item)).casefold().split())


def _with_a_slip(item: Hashable) -> set[str]:
    """The name, and the name without each letter. Two names that are one slip apart share one of these."""
    name = _plain(item)
    letters = [place for place, character in enumerate(name) if character.isalpha() or character in "_-."]
    if not isinstance(item, str) or len(letters) < FEWEST_LETTERS - 1:
        return set()
    shortened = {name[:place] + name[place + 1 :] for place in letters} if len(letters) >= FEWEST_LETTERS else set()
    return {name} | shortened


def check_secondary(secondary: Collection[Hashable], used: Collection[Hashable]) -> None:
    """Refuses a secondary item that no option has, if an item that is primary by default is spelt nearly the same."""
    unused = [item for item in secondary if item not in used]
    if not unused:
        return
    same = {_plain(item): item for item in unused}
    # Names that are a letter from other secondary ones, as "seat A" is from "seat B", differ on purpose.
    shared = Counter(key for item in secondary for key in _with_a_slip(item))
    near = {key: item for item in unused for key in _with_a_slip(item) if shared[key] == 1}
    for item in used:
        if item in secondary:
            continue
        found = [same[name]] if (name := _plain(item)) in same else []
        if near:
            found += [near[key] for key in sorted(_with_a_slip(item) & near.keys())]
        if found:
            raise InputError(
                f"no option has the secondary item {found[0]!r}: did you mean {item!r}? "
                "If they are two items, list the primary ones in primary"
            )
