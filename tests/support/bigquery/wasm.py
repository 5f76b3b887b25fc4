"""Google's GoogleSQL parser, analyzer and reference engine, as the `zetasql` package ships them."""

import ctypes
import fcntl
import os
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import wasmtime
from zetasql.core import wasm_client
from zetasql.wasi import get_wasm_path

_ONE_CALL_AT_A_TIME = threading.Lock()


def _compiled(engine, source):
    """Compiling takes many seconds, so one process does it while the others wait."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bq-ledger")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"zetasql-{version('zetasql')}-wasmtime-{version('wasmtime')}.cwasm"
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.write_bytes(wasmtime.Module.from_file(engine, source).serialize())
            partial.replace(path)
    return wasmtime.Module.deserialize_file(engine, str(path))


class _Client(wasm_client.WasmClient):
    """The packaged client copies memory one byte at a time."""

    def _address(self, pointer):
        return ctypes.addressof(self.memory.data_ptr().contents) + pointer % 2**32

    def write_bytes(self, pointer, data):
        ctypes.memmove(self._address(pointer), data, len(data))

    def read_bytes(self, pointer, size):
        return ctypes.string_at(self._address(pointer), size)


@cache
def _client():
    with patch.object(wasm_client, "Module", SimpleNamespace(from_file=_compiled)):
        return _Client(get_wasm_path())


def call(method, request, *response_type):
    with _ONE_CALL_AT_A_TIME:
        return _client().call_grpc_func(f"ZetaSqlLocalService_{method}", request, *response_type)
