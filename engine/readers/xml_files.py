"""XML as Green Button, HOT2000 and BuildingSync files hold it."""

import io
from xml.etree.ElementTree import Element, ParseError, fromstring

_LARGEST = 1e18


def parse_xml(content: bytes) -> Element:
    """The root, with no namespace on any tag and no space around any text. Raises a `ValueError`
    with the cause if the XML is not sound."""
    from defusedxml import DTDForbidden  # slow to load
    from defusedxml.ElementTree import iterparse

    if not (content := content.lstrip()):
        raise ValueError("it is empty")
    try:
        # A DOCTYPE can stand only before the root, so defusedxml reads that far. The standard
        # parser, which is several times as fast, reads the whole.
        next(iterparse(io.BytesIO(content), ("start",), forbid_dtd=True))
        root = fromstring(content)
    except DTDForbidden:
        raise ValueError("it declares a DOCTYPE, whose entities could expand hugely") from None
    except (ParseError, LookupError) as error:  # the second is an unknown encoding
        raise ValueError(str(error)) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.text = element.text and element.text.strip()
    return root


def text_at(element: Element | None, path: str) -> str:
    """Empty where the element or the path is absent."""
    return "" if element is None else element.findtext(path, "")


def finite(text: str) -> float:
    """XML allows `NaN` and `INF`, which measure nothing."""
    if not abs(number := float(text)) < _LARGEST:
        raise ValueError(f"{text} is no measurement")
    return number
