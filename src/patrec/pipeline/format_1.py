"""The migration of format 1, which held each object's module path and all its attributes."""

from typing import Any

Tree = dict[str, Any]


def from_format_1(tree: Tree) -> Tree:
    """The tree of format 2. Its arrays have been read already."""
    top = _plain(tree)
    model = top["model"]
    trained, signals = model["trained"], model["kind"] == "signals"
    preparation = trained["fit"]["preparation"]
    return {
        "format": max(top["format"], 2),
        "patrec": top["patrec"],
        "takes": {
            "kind": model["kind"],
            # A signal had a column for each of its steps.
            "columns": [] if signals else model["columns"],
            "length": len(model["columns"]) * signals,
        },
        "descriptors": [each["descriptor"] for each in model["descriptors"]],
        "weights": [each["weight"] for each in model["descriptors"]],
        "preparation": preparation
        | {"steps": [each and _steps(each) for each in preparation["steps"]], "final": []},
        "estimator": trained["fit"]["estimator"],
        "classes": model["actions"][: trained["fit"]["classes"]],
        "plugins": {},
        **{key: model[key] for key in ("name", "reading", "references", "rule", "actions")},
        **{key: trained[key] for key in ("tuned", "used", "landmarks", "sharpness")},
    }


def _steps(old: Tree) -> list[Tree]:
    return [
        *([old["encoding"] | {"use": "encode"}] if old["encoding"] else []),
        {"use": "select", "kept": old["kept"]},
        {"use": "scale", "centre": old["centre"], "spread": old["spread"]},
    ]


def _plain(node: Any) -> Any:
    if isinstance(node, list):
        return list(map(_plain, node))
    if not isinstance(node, dict):
        return node
    if "tuple" in node:
        return _plain(node["tuple"])
    fields = {key: _plain(value) for key, value in node["dict"].items()}
    if "classes_" not in fields:
        return fields
    # Each classifier's module had its name in the registry.
    use = node["class"].removeprefix("patrec.classifiers.").partition(":")[0]
    state = {key: value for key, value in fields.items() if key.endswith("_")}
    return {"use": use, "options": {k: fields[k] for k in fields if k not in state}, "state": state}
