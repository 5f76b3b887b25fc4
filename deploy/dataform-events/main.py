"""The function's entry points: `on_push` for Pub/Sub push, `on_event` for Eventarc."""

from runner.events import on_event, on_push

__all__ = ["on_event", "on_push"]
