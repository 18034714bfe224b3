"""Codes that spell out their ancestors, as those of NAICS, ATC, ICD and MeSH do."""

import re
from collections.abc import Collection, Iterator

from ontobridge.loaders.tables.content import NEARLY_ALL

_RANGE = re.compile(r"((?:\w+:)?)([A-Z]?\d+) ?[-–] ?([A-Z]?\d+)")
_COUNTED = re.compile(r"(.*\.)([1-9]\d+)")
_MARKS = ".-/ "


def parents_by_prefix(codes: Collection[str]) -> dict[str, str]:
    """Each code's parent is the longest other code that it starts with, or a range around it."""
    ranges = _ranges(codes)
    plain = [code for code in codes if code not in ranges]
    # SOC fills 11-1000 with zeros, and EC 1.1.-.- with dashes.
    filler = "0" if len(set(map(len, plain))) == 1 else ""
    stems = {code: code.rstrip(_MARKS + filler) or code[:1] for code in plain}
    owners = {stem: code for code, stem in sorted(stems.items(), reverse=True)}
    whole_numbers = not filler and _counts_between_dots(owners)
    parents = {}
    for code, stem in stems.items():
        if above := next((owners[s] for s in _starts(stem, whole_numbers) if s in owners), None):
            parents[code] = above
    if ranges:
        spans = ranges | {code: (code, code) for code in plain if code not in parents}
        for code, (low, high) in spans.items():
            around = [
                other
                for other, (start, end) in ranges.items()
                if start <= low[: len(start)]
                and high[: len(end)] <= end
                and ranges[other] != (low, high)
            ]
            if around:
                innermost = max(ranges[other][0] for other in around)
                parents[code] = min((ranges[o][1], o) for o in around if ranges[o][0] == innermost)[
                    1
                ]
    return parents


def are_serial(codes: Collection[str], among: Collection[str]) -> bool:
    """Whether nearly each follows another, so that T12 starts with T1 by mere chance."""
    numbered = filter(None, (re.fullmatch(r"(.*?)(\d{1,18})", code) for code in codes))
    following = 0
    for found in numbered:
        before = str(int(found[2]) - 1)
        following += any(found[1] + n in among for n in (before, before.zfill(len(found[2]))))
    return following >= NEARLY_ALL * len(codes)


def _starts(stem: str, whole_numbers: bool) -> Iterator[str]:
    for end in range(len(stem) - 1, 0, -1):
        if not (whole_numbers and stem[end - 1 : end + 1].isdigit()):
            yield stem[:end]


def _ranges(codes: Collection[str]) -> dict[str, tuple[str, str]]:
    """Such as NAICS 31-33 and ICD A00-A09. If most codes look so, the dash is mere punctuation."""
    found = {code: (m[1] + m[2], m[1] + m[3]) for code in codes if (m := _RANGE.fullmatch(code))}
    ranges = {code: (a, b) for code, (a, b) in found.items() if len(a) == len(b) and a <= b}
    return ranges if 2 * len(found) <= len(codes) and len(ranges) == len(found) else {}


def _counts_between_dots(codes: Collection[str]) -> bool:
    """In an outline, 1.10 comes after 1.9. In NACE, 01.10 lies below 01.1."""
    if any(re.search(r"\.\d\.", code) for code in codes):
        return True
    tens = [found for code in codes if (found := _COUNTED.fullmatch(code))]
    return bool(tens) and all(f"{found[1]}{int(found[2]) - 1}" in codes for found in tens)
