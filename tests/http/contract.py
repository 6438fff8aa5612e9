"""Holds requests and replies to openapi.yaml."""

import functools
import json
import re
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]


def link(node, document):
    """Replaces each lone $ref by what it names, so that no version of jsonschema has to resolve one."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict) and "$ref" in child:
            assert set(child) <= {"$ref", "description"}, f"put {child} in an allOf"
            node[key] = functools.reduce(dict.__getitem__, child["$ref"].split("/")[1:], document)
        elif isinstance(child, (dict, list)):
            link(child, document)


def load():
    return yaml.load((ROOT / "openapi.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


DOCUMENT = load()
link(DOCUMENT, DOCUMENT)
SCHEMAS = DOCUMENT["components"]["schemas"]


def validate(value, schema):
    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(value))
    if error:
        raise AssertionError(f"against openapi.yaml, at {list(error.absolute_path)}: {error.message[:600]}")


def find_operation(method, path):
    for template, operations in DOCUMENT["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path.partition("?")[0]):
            return operations.get(method.lower())
    return None


def check_request(method, path, body):
    validate(body, find_operation(method, path)["requestBody"]["content"]["application/json"]["schema"])


def check_reply(method, path, reply):
    operation = find_operation(method, path)
    if operation:
        assert str(reply.status) in operation["responses"], f"{path} may not answer {reply.status}: {reply.raw[:300]}"
        content = operation["responses"][str(reply.status)].get("content")
    elif method in ("HEAD", "OPTIONS"):
        return
    else:
        assert reply.status >= 400, f"{method} {path} answered {reply.status}, but is not in openapi.yaml"
        content = DOCUMENT["components"]["responses"]["Problem"]["content"]
    if not content:
        assert not reply.raw, f"{method} {path} should have no body"
        return
    media_type = reply.headers.get_content_type()
    assert media_type in content, f"{method} {path} may not answer {reply.status} as {media_type}"
    text = reply.raw.decode(reply.headers.get_content_charset("utf-8").replace("shift_jis", "cp932"))
    validate(reply.json if media_type.endswith("json") else text, content[media_type]["schema"])
    if media_type == "application/problem+json":
        assert reply.json["status"] == reply.status, json.dumps(reply.json)
