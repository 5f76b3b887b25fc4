"""A Google gRPC service on loopback. A subclass answers each call in a method of its name."""

import threading
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc import StatusCode


class Refusal(Exception):
    pass


class FakeService:
    def __init__(self, service, types, replies, latency=0.0):
        """`replies` maps each method to the message that it returns, of those in `types`."""
        self.latency = latency
        self.requests = defaultdict(list)
        self._service = service
        self._types = types
        self._replies = replies
        self._faults = defaultdict(deque)
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = grpc.server(ThreadPoolExecutor(32))
        handlers = {
            method: grpc.unary_unary_rpc_method_handler(self._handler(method))
            for method in self._replies
        }
        service = grpc.method_handlers_generic_handler(self._service, handlers)
        self._server.add_generic_rpc_handlers([service])
        self.endpoint = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(None).wait()

    def fail(self, method, code, times=1, about="", after_effect=False):
        """Fail the next calls whose request mentions `about`."""
        self._faults[method].extend([(StatusCode[code], about.encode(), after_effect)] * times)

    def recover(self):
        self._faults.clear()

    def _handler(self, method):
        def handle(sent, context):
            time.sleep(self.latency)
            try:
                with self._lock:
                    return self._answer(method, sent)
            except Refusal as refusal:
                context.abort(*refusal.args)

        return handle

    def _answer(self, method, sent):
        request = getattr(self._types, f"{method}Request").deserialize(sent)
        self.requests[method].append(request)
        faults = self._faults[method]
        if faults and faults[0][1] in sent:
            code, _, after_effect = faults.popleft()
            if after_effect:
                getattr(self, method)(request)
            raise Refusal(code, f"injected {code.name}")
        reply, kind = getattr(self, method)(request), self._replies[method]
        return kind.serialize(kind(reply)) if isinstance(reply, dict) else reply or b""

    def _find(self, resources, name):
        if name not in resources:
            raise Refusal(StatusCode.NOT_FOUND, f"{name} was not found")
        return resources[name]
