"""A behaviour model as PNML. Other tools see its modes and events; its habits and guards are tool-specific data."""

import json

from lxml import etree

from mining import net
from mining.behaviour.model import FORMAT, Behaviour
from mining.pnml import to_pnml


def behaviour_pnml(model: Behaviour) -> str:
    """Each place also has a transition `move` that leaves its token where it is, as most moves do."""
    steps = [net.Transition(step.label, (step.source,), (step.target,)) for step in model.transitions]
    steps += [net.Transition("move", (place,), (place,)) for place in range(len(model.places))]
    marking = tuple(index for index, place in enumerate(model.places) if place.initial)
    root = etree.fromstring(to_pnml(net.Net(len(model.places), tuple(steps), marking, marking)).encode())
    saved = model.to_dict()
    for element, place in zip(root.iterfind("net/page/place"), saved["places"], strict=True):
        element.find("name/text").text = place["name"]
        _attach(element, place["habits"])
    for element, step in zip(root.iterfind("net/page/transition"), saved["transitions"], strict=False):
        _attach(element, step)
    _attach(root.find("net"), saved["habits"])
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8").decode() + "\n"


def _attach(element: etree._Element, data: object) -> None:
    etree.SubElement(element, "toolspecific", tool="whymove", version=str(FORMAT)).text = json.dumps(data)
