"""The JSON schema that the local model's output is held to, token by token."""

from typing import Any

from pydantic_ai.profiles import InlineDefsJsonSchemaTransformer

# Left unbounded, a small model can repeat itself until the token limit and never close the JSON.
LONGEST_TEXT = 600
MOST_ITEMS = 12
# One line, spaced as the model has mostly seen JSON. Free whitespace costs a third more tokens.
SPACING = {"whitespace_flexible": False, "key_separator": ": ", "item_separator": ", "}


class _Bounded(InlineDefsJsonSchemaTransformer):
    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        match schema.get("type"):
            case "object":
                schema.setdefault("additionalProperties", False)
            case "array":
                schema.setdefault("maxItems", max(MOST_ITEMS, schema.get("minItems", 0)))
            case "string" if not schema.keys() & {"enum", "const"}:
                schema.setdefault("maxLength", max(LONGEST_TEXT, schema.get("minLength", 0)))
        return schema


def grammar(schema: dict[str, Any]) -> dict[str, Any]:
    return _Bounded(schema).walk() | {"x-guidance": SPACING}
