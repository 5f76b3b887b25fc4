"""Dataform's resource names."""

import re

_REPOSITORY = r"projects/[^/\s]+/locations/[^/\s]+/repositories/[^/\s]+"
REPOSITORY = re.compile(_REPOSITORY)
INVOCATION = re.compile(rf"{_REPOSITORY}/workflowInvocations/[^/\s]+")
COMPILATION = re.compile(rf"{_REPOSITORY}/compilationResults/[^/\s]+")


def repository_of(name: str) -> str:
    return "/".join(name.split("/")[:6])


def bare_id(name: str) -> str:
    return name.rpartition("/")[2]
