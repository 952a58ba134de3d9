import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.models.local import machine, weights
from core.schemas.errors import ModelFailed

COMMIT = "a" * 40
FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"{ }",
    "model.safetensors": bytes(2_000_000),
    "onnx/model.json": bytes(5_000_000),
}


class Hub(BaseHTTPRequestHandler):
    """Holds one repository, acme/tiny."""

    lists_sizes = True

    def do_HEAD(self):
        path = self.path.partition("?")[0]
        if "/resolve/" in path:
            body = FILES[path.split("/", 5)[5]]
        elif "/tree/" in path:
            tree = [
                {"type": "file", "path": name, "size": len(FILES[name]), "oid": "b" * 40} for name in FILES
            ]
            body = json.dumps(tree).encode()
        else:
            siblings = [
                {"rfilename": name, "size": len(FILES[name]) if self.lists_sizes else None} for name in FILES
            ]
            body = json.dumps({"id": "acme/tiny", "sha": COMMIT, "siblings": siblings}).encode()
        self.send_response(200 if "acme/tiny" in path else 404)
        self.send_header("content-length", str(len(body)))
        self.send_header("x-repo-commit", COMMIT)
        self.send_header("etag", f'"{len(body)}"')
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(tmp_path / "assets"))
        yield
        server.shutdown()


def quietly(text, fraction):
    pass


def test_a_download_states_its_size_first_and_skips_other_formats():
    reports = []
    assert weights.on_disk("acme/tiny") is None
    folder = weights.download("acme/tiny", lambda *report: reports.append(report))
    assert reports[0] == ("Downloading acme/tiny (2 MB, once)", 0)
    assert reports[-1][1] == 1
    assert weights.on_disk("acme/tiny") == folder
    assert not (folder / "onnx").exists()


@pytest.mark.parametrize(
    ("known", "size", "fraction"), [({"acme/tiny": 4_000_000}, "4 MB", 0.5), ({}, "size unknown", None)]
)
def test_a_mirror_that_lists_no_sizes_gives_no_false_size(monkeypatch, known, size, fraction):
    monkeypatch.setattr(Hub, "lists_sizes", False)
    monkeypatch.setattr(weights, "KNOWN_BYTES", known)
    reports = []
    weights.download("acme/tiny", lambda *report: reports.append(report))
    assert reports[-1] == (f"Downloading acme/tiny ({size}, once)", fraction)


def test_an_unknown_repository_is_named():
    with pytest.raises(ModelFailed, match="no open model named acme/missing"):
        weights.download("acme/missing", quietly)


def test_with_no_network_the_message_gives_the_alternatives(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(
            "huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}"
        )
        with pytest.raises(ModelFailed, match=r"could not be downloaded.*FOOTNOTE_LOCAL_MODEL"):
            weights.download("acme/tiny", quietly)


def test_a_folder_must_hold_every_shard(tmp_path):
    for name in ("config.json", "tokenizer.json", "model-00001-of-00002.safetensors"):
        (tmp_path / name).touch()
    assert weights.describe(str(tmp_path))[0] is False
    (tmp_path / "model-00002-of-00002.safetensors").touch()
    assert weights.on_disk(str(tmp_path)) == tmp_path


def test_a_missing_folder_is_not_taken_for_a_repository(tmp_path):
    with pytest.raises(ModelFailed, match="neither a folder nor"):
        weights.on_disk(str(tmp_path / "absent"))


def test_damaged_weights_give_an_error_and_leave_nothing_behind(tmp_path):
    folder = weights.download("acme/tiny", quietly)
    with pytest.raises(ModelFailed, match="could not be loaded"):
        weights.quantised(folder, quietly)
    assert not list((tmp_path / "assets").glob("*/*/*/*"))


@pytest.mark.parametrize(("measure", "lack"), [("memory", "4 MB of memory"), ("free_disk", "3 MB of disk")])
def test_nothing_is_downloaded_to_a_machine_that_cannot_run_it(monkeypatch, tmp_path, measure, lack):
    monkeypatch.setattr(machine, measure, lambda *_: 2_000_000)
    monkeypatch.setattr(weights, "KNOWN_BYTES", {"acme/tiny": 2_000_000})
    with pytest.raises(ModelFailed, match=f"needs {lack}.*Use a key") as refusal:
        weights.download("acme/tiny", quietly)
    assert weights.describe("acme/tiny") == (False, str(refusal.value))
    assert not (tmp_path / "hub").exists()


def test_a_containers_limit_counts_as_the_machines_memory(monkeypatch, tmp_path):
    (tmp_path / "limit").write_text("2700000\n")
    (tmp_path / "none").write_text("max\n")
    monkeypatch.setattr(machine, "CONTAINER_LIMITS", (tmp_path / "none", tmp_path / "limit"))
    assert machine.memory() == 2_700_000
