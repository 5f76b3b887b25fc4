"""The one comment that the checks keep on a pull request."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from runner.checks.markdown import code
from runner.console import note
from runner.errors import BadInput, Failure

MARKER = "<!-- bq-ledger checks -->"
# GitHub refuses a comment of more than 65,536 characters.
_MOST_CHARACTERS = 60_000
_PAGE_SIZE = 100


def comment_text(sections: Sequence[Path], report_url: str | None) -> str:
    parts = [MARKER, *(_section(path, _MOST_CHARACTERS // len(sections)) for path in sections)]
    if report_url:
        parts.append(f"[Preview report]({quote(report_url, safe=':/?&=%#')})")
    return "\n\n".join(parts)


def _section(path: Path, most: int) -> str:
    """A check that never ran must not look like one that passed."""
    text = path.read_text("utf-8-sig", "replace").strip() if path.is_file() else ""
    if not text:
        return f"### {code(path.stem)} did not run\n\nThe workflow's log says why."
    if len(text) > most:
        return text[:most].rpartition("\n")[0] + "\n\nCut short: run the check to see it all."
    return text


def post_comment(repository: str, pull_request: int, author: str, text: str) -> None:
    issues = f"repos/{repository}/issues"
    for page in count(1):
        comments = _call(
            "GET", f"{issues}/{pull_request}/comments?per_page={_PAGE_SIZE}&page={page}"
        )
        for comment in comments:
            # Anyone can paste the marker, and their comment is not ours to overwrite.
            is_ours = (comment.get("user") or {}).get("login") == author
            if is_ours and (comment.get("body") or "").startswith(MARKER):
                _call("PATCH", f"{issues}/comments/{comment['id']}", text)
                note(f"Updated the comment on pull request {pull_request}.")
                return
        if len(comments) < _PAGE_SIZE:
            break
    _call("POST", f"{issues}/{pull_request}/comments", text)
    note(f"Commented on pull request {pull_request}.")


def _call(method: str, path: str, text: str | None = None) -> Any:
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not token or not token.isascii() or not token.isprintable():
        raise BadInput("set GITHUB_TOKEN to a token with the permission `pull-requests: write`")
    try:
        reply = requests.request(
            method,
            f"{os.environ.get('GITHUB_API_URL', 'https://api.github.com').rstrip('/')}/{path}",
            json=text and {"body": text},
            headers={"Authorization": f"Bearer {token}", "Accept": "application/vnd.github+json"},
            timeout=60,
        )
        if reply.status_code in (401, 403, 404):
            raise Failure(
                f"GitHub answered {reply.status_code} to {method} {path}.\n"
                "Fix: give the workflow the permission `pull-requests: write`."
            )
        reply.raise_for_status()
        return reply.json()
    except requests.RequestException as error:
        raise Failure(f"could not comment on GitHub: {error}") from error
