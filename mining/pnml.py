"""Nets as PNML, in the dialect that ProM and pm4py share. Needs neither pandas, pm4py nor numba."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5

from lxml import etree
from lxml.etree import _Element as Element

from mining.net import Net, Transition
from mining.safe_xml import PARSER_OPTIONS, declares_entities, other_kind_of_file, xml_fault

MOST_BYTES = 32_000_000
MOST_TAGS = 3_000_000
MOST_NODES = 100_000  # places and transitions
MOST_TOKENS = 1_000  # in a marking, or on one arc
MOST_ARCS = 2_000_000  # each counted as often as it weighs
_SILENT = "$invisible$"
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class InvalidNetError(ValueError):
    """A file that holds no usable Petri net."""


def to_pnml(net: Net) -> str:
    """Write a net as PNML. The same net always gives the same text. Characters that XML cannot hold become U+FFFD."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        "<pnml>",
        '<net id="net" type="http://www.pnml.org/version-2009/grammar/pnmlcoremodel">',
        '<page id="page">',
    ]
    initial = Counter(net.initial)
    for place in range(net.places):
        tokens = _labelled("initialMarking", initial[place]) if initial[place] else ""
        lines.append(f'<place id="p{place}">{_labelled("name", f"p{place}")}{tokens}</place>')
    for index, step in enumerate(net.transitions):
        content = _silent(index) if step.label is None else _labelled("name", step.label)
        lines.append(f'<transition id="t{index}">{content}</transition>')
    for index, step in enumerate(net.transitions):
        arcs = [(f"p{place}", f"t{index}") for place in step.inputs]
        arcs += [(f"t{index}", f"p{place}") for place in step.outputs]
        for (source, target), weight in Counter(arcs).items():
            inscription = _labelled("inscription", weight) if weight > 1 else ""
            lines.append(
                f'<arc id="{source}-{target}" source="{source}" target="{target}">{inscription}</arc>'
            )
    lines += ["</page>", "<finalmarkings><marking>"]
    lines += [
        f'<place idref="p{place}"><text>{tokens}</text></place>'
        for place, tokens in Counter(net.final).items()
    ]
    return "\n".join([*lines, "</marking></finalmarkings>", "</net>", "</pnml>", ""])


def read_pnml(path: str | Path) -> Net:
    """Read the file's net. Without markings, it runs from its one source place to its one sink place."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InvalidNetError(f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB")
        if content.count(b"<") > MOST_TAGS:
            raise InvalidNetError(f"it has more than the limit of {MOST_TAGS:,} tags")
        if fault := other_kind_of_file(content):
            raise InvalidNetError(fault)
        root = etree.fromstring(content.lstrip(), etree.XMLParser(**PARSER_OPTIONS))
        if declares_entities(root):
            raise InvalidNetError("XML entities are not allowed")
        return _net_in(root)
    except OSError as error:
        raise InvalidNetError(f"cannot read {path}: {error.strerror}") from None
    except etree.XMLSyntaxError as error:
        raise InvalidNetError(f"cannot read {path}: {xml_fault(error)}") from None
    except ValueError as error:
        raise InvalidNetError(f"cannot read {path}: {error}") from None


def _silent(index: int) -> str:
    node = uuid5(NAMESPACE_OID, f"t{index}")  # ProM parses it as a UUID
    mark = f'<toolspecific tool="ProM" version="6.4" activity="{_SILENT}" localNodeID="{node}"/>'
    return _labelled("name", "tau") + mark


def _labelled(tag: str, text: object) -> str:
    escaped = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", str(text)).translate(_ESCAPES)
    return f"<{tag}><text>{escaped}</text></{tag}>"


def _net_in(root: Element) -> Net:
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    nets = list(root.iter("net"))
    if len(nets) != 1:
        raise InvalidNetError(f"it holds {len(nets)} nets, and PNML with one is needed")
    parts = [part for page in (nets[0], *nets[0].iter("page")) for part in page.iterchildren("*")]
    nodes = [part for part in parts if part.tag in ("place", "transition")]
    if len(nodes) > MOST_NODES:
        raise InvalidNetError(f"it has more than the limit of {MOST_NODES:,} places and transitions")
    ids = Counter(node.get("id") for node in nodes)
    if None in ids or len(ids) < len(nodes):
        raise InvalidNetError("each place and transition needs an id of its own")
    places = {node.attrib["id"]: node for node in nodes if node.tag == "place"}
    transitions = {node.attrib["id"]: node for node in nodes if node.tag == "transition"}
    number = {name: index for index, name in enumerate(places)}

    inputs: dict[str, list[int]] = {name: [] for name in transitions}
    outputs: dict[str, list[int]] = {name: [] for name in transitions}
    for source, target, weight in _arcs(parts):
        if source in places and target in transitions:
            inputs[target] += [number[source]] * weight
        elif source in transitions and target in places:
            outputs[source] += [number[target]] * weight
        else:
            raise InvalidNetError(
                f"the arc from {source[:40]!r} to {target[:40]!r} does not join a place and a transition"
            )

    initial = _marking((number[name], place.find("initialMarking")) for name, place in places.items())
    final = _final_marking(nets[0], number)
    # Tools also write a marking of zeros where they know of none, so zeros alone do not make it empty.
    has_markings = any(
        nets[0].find(path) is not None for path in ("finalmarkings/marking", ".//initialMarking")
    )
    return Net(
        len(places),
        tuple(
            Transition(_label(node), tuple(sorted(inputs[name])), tuple(sorted(outputs[name])))
            for name, node in transitions.items()
        ),
        initial or _implied_marking("initial", outputs, inputs, len(places), has_markings),
        final
        or _implied_marking(
            "final", inputs, outputs, len(places), nets[0].find("finalmarkings/marking") is not None
        ),
    )


def _arcs(parts: list[Element]) -> Iterator[tuple[str, str, int]]:
    alias = {part.get("id"): part.get("ref", "") for part in parts if part.tag.startswith("reference")}
    total = 0
    for arc in parts:
        if arc.tag == "arc":
            kinds = [
                arc.get("type"),
                *(kind.get("value") or _text(kind) for kind in arc if kind.tag in ("type", "arctype")),
            ]
            if special := [kind for kind in kinds if kind and kind.strip().lower() != "normal"]:
                raise InvalidNetError(
                    f"it has an arc of type {special[0][:40]!r}; only plain arcs can be replayed"
                )
            source, target, weight = (
                arc.get("source", ""),
                arc.get("target", ""),
                _count(arc.find("inscription"), 1),
            )
            if (total := total + weight) > MOST_ARCS:
                raise InvalidNetError(f"its arcs weigh more than the limit of {MOST_ARCS:,} in all")
            yield alias.get(source, source), alias.get(target, target), weight


def _final_marking(net: Element, number: dict[str, int]) -> tuple[int, ...]:
    found: tuple[int, ...] = ()
    for listed in net.iterfind("finalmarkings/marking"):
        places = listed.findall("place")
        if unknown := [place.get("idref") for place in places if place.get("idref") not in number]:
            raise InvalidNetError(f"its final marking names {unknown[0]!r}, which is no place")
        marking = _marking((number[place.attrib["idref"]], place) for place in places)
        if found and marking:
            raise InvalidNetError("it has several final markings, and one is needed")
        found = found or marking
    return found


def _marking(counts: Iterable[tuple[int, Element | None]]) -> tuple[int, ...]:
    tokens: list[int] = []
    for place, count in counts:
        tokens += [place] * _count(count, 0)
        if len(tokens) > MOST_TOKENS:
            raise InvalidNetError(f"a marking has more than the limit of {MOST_TOKENS:,} tokens")
    return tuple(sorted(tokens))


def _implied_marking(
    which: str, inward: dict[str, list[int]], outward: dict[str, list[int]], places: int, is_stated: bool
) -> tuple[int, ...]:
    """Mark the one place that no `inward` arc touches, or none if a transition has no `outward` arc.

    Such a transition starts a case without a token, or ends one without leaving any.
    """
    outside = set(range(places)).difference(*inward.values())
    if not all(outward.values()) and (is_stated or not outside):
        return ()
    if len(outside) != 1:
        raise InvalidNetError(f"it has no {which} marking, and {len(outside)} places could be meant")
    return tuple(outside)


def _is_silent(transition: Element) -> bool:
    """Look for ProM's special activity, or for the `invisible` of stochastic and data nets."""
    tools = transition.findall("toolspecific")
    flags = [element.get("invisible") for element in (transition, *tools)]
    flags += [flag.text for flag in transition.iterfind("toolspecific/property[@key='invisible']")]
    return any(_SILENT in tool.get("activity", "") for tool in tools) or any(
        flag.strip().lower() == "true" for flag in flags if flag
    )


def _label(transition: Element) -> str | None:
    if _is_silent(transition):
        return None
    name = transition.attrib["id"] if transition.find("name") is None else _text(transition.find("name"))
    return (name.strip() if "\n" in name else name) or None  # some tools indent the text on a line of its own


def _text(element: Element | None) -> str:
    """Return a label's content, which PNML puts in <text> and PIPE in <value>."""
    return "" if element is None else element.findtext("text") or element.findtext("value") or ""


def _count(element: Element | None, default: int) -> int:
    text = _text(element).strip().removeprefix("Default,") or str(default)
    if not text.isdecimal() or len(text) > 9 or int(text) > MOST_TOKENS:
        raise InvalidNetError(
            f"a marking or weight must be a whole number up to {MOST_TOKENS:,}, not {text[:20]!r}"
        )
    return int(text)
