"""The query parameters of Buildbot's REST API, with their quirks."""
import operator
from itertools import islice
from typing import Any, Callable, Iterable, Sequence, TypeVar

T = TypeVar("T")
Row = dict[str, Any]
Query = dict[str, list[str]]

ORDERINGS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
RESERVED = ("order", "limit", "offset", "field", "property")


class BadRequest(Exception):
    pass


def parse_value(text: str, example: object) -> Any:
    if isinstance(example, bool):
        return text.lower() in ("true", "yes", "on", "1")
    if isinstance(example, str):
        return text
    if not text.lstrip("-").isdigit():
        raise BadRequest("invalid filter value")
    return int(text)


def parse_filter(key: str, texts: list[str], example: Row) -> Callable[[Row], bool]:
    """As in SQL, a null passes no filter."""
    name, separator, how = key.partition("__")
    if name not in example or how not in ("", "eq", "in", "ne", "notin", *ORDERINGS):
        if separator:  # Buildbot ignores a misspelt filter
            return lambda row: True
        raise BadRequest(f"unrecognized query parameter '{key}'")
    values = [parse_value(text, example[name]) for text in texts]
    if how in ORDERINGS:
        return lambda row: row[name] is not None and ORDERINGS[how](row[name], values[0])
    return lambda row: row[name] is not None and (row[name] in values) != (how in ("ne", "notin"))


def select(
    items: Sequence[T], row_of: Callable[[T], Row], keys: list[str], example: Row, query: Query
) -> list[Row]:
    """`items` are in the order of each of `keys`, and their rows have the members of `example`."""
    fields = query.get("field", list(example))
    named = {name.partition("__")[0] for name in query} | {
        name.lstrip("-") for name in query.get("order", [])
    }
    if named.intersection(example) - set(fields):
        raise BadRequest("cannot filter on un-selected fields")
    if set(fields) - set(example):
        raise BadRequest("no such field")
    tests = [parse_filter(name, x, example) for name, x in query.items() if name not in RESERVED]
    orders = query.get("order", [f"-{key}" for key in keys[:1]])  # without one, any order may come
    is_indexed = bool(orders) and orders[0].lstrip("-") in keys
    rows = map(row_of, reversed(items) if is_indexed and orders[0].startswith("-") else items)
    found: Iterable[Row] = (row for row in rows if all(test(row) for test in tests))
    for order in [] if is_indexed else reversed(orders):
        name = order.lstrip("-")
        if name not in example:
            raise BadRequest(f"no such field '{name}'")
        found = sorted(found, key=lambda row: row[name] or 0, reverse=order != name)
    first = int(query.get("offset", ["0"])[0])
    page = islice(found, first, first + int(query["limit"][0]) if "limit" in query else None)
    return [{name: row[name] for name in fields} for row in page]
