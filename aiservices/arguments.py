"""Checking a tool's arguments with pydantic, and describing them in the schema subset that all providers share."""

import inspect
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from aiservices.errors import ToolError
from aiservices.messages import Json

_CONFIG = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


def arguments_model(parameters: Iterable[tuple[str, Any, str, object]]) -> type[BaseModel]:
    """From (name, type, description, default). Names are aliases, so `json` or `copy` can be one."""
    fields: Json = {}
    for name, annotation, description, default in parameters:
        given: Any = ... if default is inspect.Parameter.empty else default
        fields[f"field_{len(fields)}"] = (annotation, Field(given, alias=name, description=description or None))
    return create_model("Arguments", __config__=_CONFIG, **fields)


def checked(model: type[BaseModel], values: object) -> Json:
    """The arguments by name, converted to their types. A null counts as left out."""
    if not isinstance(values, dict):
        raise ToolError("The arguments must be one JSON object.")
    names = {key: str(field.alias) for key, field in model.model_fields.items()}
    try:
        instance = model.model_validate({name: value for name, value in values.items() if value is not None})
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        expected = ", ".join(names.values()) or "none"
        raise ToolError(f"Bad arguments. {problems}.", f"The parameters are: {expected}.") from None
    return {name: getattr(instance, key) for key, name in names.items()}


def portable_schema(model: type[BaseModel]) -> Json:
    schema = model.model_json_schema()
    return {"type": "object", "properties": {}} | _portable(schema, schema.get("$defs", {}))


def _portable(node: Json, definitions: Json) -> Json:
    """One type for each value, no references, no unions and no titles."""
    node = _resolved(node, definitions)
    result = {"type": node.get("type", "string")} | {
        key: node[key] for key in ("description", "required") if key in node
    }
    if result["type"] == "string" and (choices := [node["const"]] if "const" in node else node.get("enum")):
        result["enum"] = choices
    if result["type"] == "array":
        result["items"] = _portable(node.get("items", {}), definitions)
    if "properties" in node:
        result["properties"] = {name: _portable(each, definitions) for name, each in node["properties"].items()}
    return result


def _resolved(node: Json, definitions: Json) -> Json:
    """Follows a reference, and takes the first member of a union."""
    if "$ref" in node:
        target = definitions[node["$ref"].rpartition("/")[2]]
    elif "anyOf" in node:
        target = next(each for each in node["anyOf"] if each.get("type") != "null")
    else:
        return node
    return _resolved(target, definitions) | {key: node[key] for key in node.keys() & {"description"}}
