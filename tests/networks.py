"""A DINOv2 with few and random weights, so that tests download nothing."""

import atexit
import json
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
from safetensors.numpy import save_file

WIDTH, PATCH, DEPTH = 16, 7, 4


def write_network(folder, seed=0, **config):
    rng = np.random.default_rng(seed)
    layers = {
        "embeddings.patch_embeddings.projection": (WIDTH, 3, PATCH, PATCH),
        "layernorm": (WIDTH,),
    }
    shapes = {
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 17, WIDTH),
    }
    for block in (f"encoder.layer.{number}" for number in range(DEPTH)):
        for name in ("attention.query", "attention.key", "attention.value", "output.dense"):
            layers[f"{block}.attention.{name}"] = WIDTH, WIDTH
        layers |= {f"{block}.mlp.fc1": (4 * WIDTH, WIDTH), f"{block}.mlp.fc2": (WIDTH, 4 * WIDTH)}
        layers |= {f"{block}.norm{number}": (WIDTH,) for number in (1, 2)}
        shapes |= {f"{block}.layer_scale{number}.lambda1": (WIDTH,) for number in (1, 2)}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    weights = {name: rng.normal(0, np.prod(s[1:]) ** -0.5, s) for name, s in shapes.items()}
    (folder := Path(folder)).mkdir(parents=True, exist_ok=True)
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": DEPTH, "num_attention_heads": 2}
    usual = {"model_type": "dinov2", "hidden_act": "gelu", "layer_norm_eps": 1e-6}
    usual |= sizes | {"patch_size": PATCH, "image_size": 4 * PATCH}
    (folder / "config.json").write_text(json.dumps(usual | config))
    return folder


@cache
def tiny_embedding():
    """Options for `embedding`."""
    atexit.register(shutil.rmtree, folder := mkdtemp(), ignore_errors=True)
    return {"model": str(write_network(folder)), "size": 4 * PATCH}
