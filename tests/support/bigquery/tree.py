"""Parse trees and resolved trees, without the wrappers that their protobuf form needs."""

from google._upb._message import SetAllowOversizeProtos
from google.protobuf.message import Message

SetAllowOversizeProtos(True)  # Trees nest deeper than protobuf's default of 100.

_NOT_SEARCHED = {"ASTNodeProto", "ASTExpressionProto", "ASTPathExpressionProto"}


def _is_node(descriptor):
    return descriptor is not None and descriptor.name.startswith(("Any", "AST", "Resolved"))


def _each(value):
    return [value] if isinstance(value, Message) else value


class Node:
    """Has the fields of its message and of that message's parents. An unset child is None."""

    def __init__(self, message):
        while message.DESCRIPTOR.name.startswith("Any"):
            [(_, message)] = message.ListFields()
        self._message = message
        name = message.DESCRIPTOR.name
        self.kind = name.removeprefix("AST").removeprefix("Resolved").removesuffix("Proto")

    def _levels(self):
        message = self._message
        yield message
        while "parent" in message.DESCRIPTOR.fields_by_name:
            yield (message := message.parent)

    def __getattr__(self, name):
        for message in self._levels():
            if field := message.DESCRIPTOR.fields_by_name.get(name):
                value = getattr(message, name)
                if field.enum_type:
                    return field.enum_type.values_by_number[value].name
                if not _is_node(field.message_type):
                    return value
                if isinstance(value, Message):
                    return Node(value) if message.HasField(name) else None
                return [Node(item) for item in value]
        raise AttributeError(f"{self.kind} has no {name}")

    @property
    def span(self):
        """Where the node stands in its text, in bytes."""
        return self.parse_location_range.start, self.parse_location_range.end

    def children(self):
        """Each child, with the name of the field that holds it."""
        for message in self._levels():
            for field, value in message.ListFields():
                if field.name != "parent" and _is_node(field.message_type):
                    yield from ((field.name, Node(item)) for item in _each(value))

    def find(self, *kinds):
        """Every node of these kinds, at any depth."""
        wanted = {f"{tree}{kind}Proto" for kind in kinds for tree in ("AST", "Resolved")}
        pending = [self._message]
        while pending:
            message = pending.pop()
            if message.DESCRIPTOR.name in wanted:
                yield Node(message)
            for field, value in message.ListFields():
                if _is_node(field.message_type) and field.message_type.name not in _NOT_SEARCHED:
                    pending.extend(_each(value))
