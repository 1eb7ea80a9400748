"""Parsing XML and JSON within the limits, and spelling values for the writers."""

import json
import re
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from inkrec.formats import limits
from inkrec.ink import Array, InkError

NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


class _Builder(TreeBuilder):
    """Drops namespaces, which writers of ink use, omit and misspell freely."""

    depth = 0

    def start(self, tag: str, attrs: dict[Any, Any], /) -> Element:
        self.depth += 1
        limits.check_nesting(self.depth)
        return super().start(_local(tag), {_local(name): value for name, value in attrs.items()})

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(_local(tag))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def parse_xml(data: bytes) -> Element:
    limits.check_xml(data)
    parser = XMLParser(target=_Builder())
    # A default in a DTD is copied into every element, so it multiplies a file as an entity does.
    parser.parser.AttlistDeclHandler = _refuse_default
    try:
        parser.feed(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        return parser.close()
    except InkError:
        raise
    except DefusedXmlException:
        raise InkError("the XML declares entities, which inkrec never expands") from None
    except (ParseError, LookupError, ValueError) as error:
        raise InkError(f"the XML is cut off or damaged ({error})") from None


def _refuse_default(element: str, attribute: str, kind: str, default: str | None, required: int) -> None:
    if default is not None and not attribute.startswith("xmlns"):
        raise InkError("the XML declares default attributes, which inkrec never expands")


def parse_json(data: bytes) -> Any:
    if len(data) > limits.MAX_JSON_VALUES:
        limits.check(sum(map(data.count, (b",", b"[", b"{"))), limits.MAX_JSON_VALUES, "JSON values")
    try:
        return json.loads(data)
    except RecursionError:
        limits.check_nesting(limits.MAX_NESTING + 1)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, " * ("\n" in error.doc) + f"column {error.colno}"
        raise InkError(f"the JSON is cut off or damaged ({error.msg.removesuffix(' at')} at {where})") from None
    except UnicodeDecodeError:
        raise InkError("the JSON is not UTF-8 text") from None
    except ValueError:
        raise InkError("the JSON holds a number with thousands of digits") from None


def json_objects(value: Any, depth: int = 0) -> list[dict[str, Any]]:
    """Every object within a JSON value, in the order of the file."""
    limits.check_nesting(depth)
    found = [value] if isinstance(value, dict) else []
    for child in value.values() if isinstance(value, dict) else value:
        if isinstance(child, dict | list):
            found += json_objects(child, depth + 1)
    return found


def xml_text(text: str) -> str:
    """Text that is safe inside an XML element or a quoted attribute."""
    return escape(re.sub(NOT_IN_XML, "\ufffd", text)).replace("\r", "&#13;")


def spell(values: Array) -> list[str]:
    """Each number in the fewest digits that read back exactly."""
    return [repr(value).removesuffix(".0") for value in values.tolist()]
