"""Whether the optional text recognition is installed."""

from importlib.util import find_spec

OCR_REMEDY = 'Install the ocr extra to read it: pip install "footnote[ocr]".'


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))
