"""Finding, downloading and quantising a local model's files."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from core.models.local import machine
from core.schemas.errors import ModelFailed
from core.schemas.record import content_id

Progress = Callable[[str, float | None], None]

QUANTISATION = "Q4K"
# Repositories often hold the same weights in several other formats.
WANTED = ["*.safetensors", "*.json", "*.jinja"]
UNWANTED = ["*/*", "consolidated*", "*_results.json", "trainer_state.json"]
# So that the size can be stated before anything is fetched.
KNOWN_BYTES = {
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3_426_000_000,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 727_000_000,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 272_000_000,
}


def describe(source: str) -> tuple[bool, str]:
    """Whether the model can be used, and what its first use will download."""
    try:
        if on_disk(source):
            return True, "It is on this machine, so nothing is downloaded."
    except ModelFailed as error:
        return False, str(error)
    if source in KNOWN_BYTES:
        if lacking := _shortfall(KNOWN_BYTES[source]):
            return False, lacking
        return True, f"The first run downloads {machine.size(KNOWN_BYTES[source])} from Hugging Face."
    return True, "The first run downloads it from Hugging Face, and states the size before it starts."


def _shortfall(size: int) -> str | None:
    from huggingface_hub import constants

    return machine.shortfall(size, Path(constants.HF_HUB_CACHE))


def on_disk(source: str) -> Path | None:
    """The folder of `source`, a folder or a hub repository; None if it has yet to be downloaded."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    folder = Path(source).expanduser()
    if folder.is_dir():
        if not _complete(folder):
            raise ModelFailed(
                f"The folder {source} needs config.json, tokenizer.json and safetensors weights."
            )
        return folder.resolve()
    try:
        config = try_to_load_from_cache(source, "config.json")
    except HFValidationError:
        raise ModelFailed(
            f"The local model {source} is neither a folder nor a Hugging Face name (owner/model)."
        ) from None
    return Path(config).parent if isinstance(config, str) and _complete(Path(config).parent) else None


def _complete(folder: Path) -> bool:
    shards = [path.stem for path in folder.glob("*.safetensors")]
    # Large models come as model-00001-of-00004 and so on, and a download can stop between them.
    count = shards[0].rpartition("-of-")[2] if shards else ""
    described = all((folder / name).is_file() for name in ("config.json", "tokenizer.json"))
    return described and len(shards) >= (int(count) if count.isdecimal() else 1)


def download(repository: str, progress: Progress) -> Path:
    import httpx2
    from huggingface_hub import HfApi, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils import filter_repo_objects  # type: ignore[attr-defined]
    from tqdm import tqdm  # type: ignore[import-untyped]

    percent = 0

    class Bar(tqdm):  # type: ignore[misc]
        """Reports bytes in whole percents, and draws nothing."""

        def __init__(self, *args: Any, **options: Any) -> None:
            self.counts_bytes, self.done = options.get("unit") == "B", 0
            super().__init__(*args, **options | {"disable": True})

        def update(self, n: int | None = 1) -> None:
            nonlocal percent
            self.done += (n or 0) if self.counts_bytes else 0
            if total and (reached := min(100, 100 * self.done // total)) > percent:
                percent = reached
                progress(text, percent / 100)

    try:
        listed = HfApi().model_info(repository, files_metadata=True, timeout=30).siblings or []
        sizes = {file.rfilename: file.size or 0 for file in listed}
        names = list(filter_repo_objects(sizes, allow_patterns=WANTED, ignore_patterns=UNWANTED))
        if "tokenizer.json" not in names or not any(name.endswith(".safetensors") for name in names):
            raise ModelFailed(
                f"{repository} lacks safetensors weights or tokenizer.json. Name another model."
            )
        # A mirror may list the files without their sizes.
        total = sum(sizes[name] for name in names) or KNOWN_BYTES.get(repository, 0)
        if lacking := _shortfall(total):
            raise ModelFailed(lacking)
        text = f"Downloading {repository} ({machine.size(total) if total else 'size unknown'}, once)"
        progress(text, 0.0 if total else None)
        return Path(snapshot_download(repository, allow_patterns=names, tqdm_class=Bar))
    except (OSError, httpx2.HTTPError) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise ModelFailed(
                f"Hugging Face has no open model named {repository}. "
                "Check the name, or set HF_TOKEN if the model is gated."
            ) from error
        raise ModelFailed(
            f"The local model {repository} could not be downloaded ({str(error).partition(chr(10))[0]}). "
            "Check the network and disk space, name a folder in FOOTNOTE_LOCAL_MODEL, or set GOOGLE_API_KEY."
        ) from error


def quantised(folder: Path, progress: Progress) -> Path:
    """The model's quantised weights, made on first use and kept beside the hub's cache."""
    from importlib.metadata import version

    from huggingface_hub import cached_assets_path

    files = [(file.resolve(), file.stat().st_mtime) for file in sorted(folder.glob("*.safetensors"))]
    kept = cached_assets_path("footnote", "quantised") / content_id(
        str(files), QUANTISATION, version("mistralrs")
    )
    if kept.is_dir():
        return kept
    progress("Compressing the local model (once, about a minute)", None)
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        made = Path(scratch) / "model"
        made.mkdir()
        # mistralrs holds the interpreter lock while it loads, which would freeze every page for that minute.
        child = subprocess.run(
            [sys.executable, "-P", str(Path(__file__).with_name("quantise.py")), folder, made, QUANTISATION],
            capture_output=True,
            text=True,
            check=False,
        )
        if child.returncode:
            cause = child.stderr.strip().rpartition("\n")[2] if child.returncode > 0 else "out of memory?"
            raise ModelFailed(f"The local model in {folder} could not be loaded ({cause}).")
        try:
            made.rename(kept)
        except OSError:
            if not kept.is_dir():  # Otherwise another process got there first.
                raise
    return kept
