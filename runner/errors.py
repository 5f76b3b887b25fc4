"""Failures that a user can act on. Each prints as one message and sets the exit code."""

import click


class Failure(click.ClickException):
    """A check, a source or the warehouse failed."""

    exit_code = 1


class BadInput(click.ClickException):
    """A file, setting or option is wrong."""

    exit_code = 2
