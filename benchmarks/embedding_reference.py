"""DINOv2 in PyTorch, for `benchmarks.embedding`. It needs only `torch` and `transformers`."""

import sys
import time

import numpy as np
import torch
from transformers import AutoModel

model, file = sys.argv[1:]
torch.set_num_threads(1)
network, pixels = AutoModel.from_pretrained(model).eval(), torch.from_numpy(np.load(file)["pixels"])


def seconds(batch):
    start = time.process_time()
    for some in pixels.split(batch):
        network(some)
    return (time.process_time() - start) / len(pixels)


with torch.inference_mode():
    states = network(pixels[:4], output_hidden_states=True).hidden_states
    tokens = np.stack([network.layernorm(states[block]) for block in (3, 6, 9, 12)], axis=1)
    np.savez(file, tokens=tokens, seconds=[min(seconds(n) for _ in range(2)) for n in (1, 8)])
