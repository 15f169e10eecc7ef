"""`embedding` beside the same network in PyTorch: their agreement, and their speed.

    python -m benchmarks.embedding PYTHON [SIZE]

PYTHON belongs to another environment, which has `torch` and `transformers`. Both sides get one
thread, and processor time is counted.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import load_sample_images

import patrec
from patrec.features.embedding import pooled, standardised

TOLERANCE = 1e-3


def crops(size, count=16):
    photographs = load_sample_images().images
    return [photographs[n % 2][4 * n : 4 * n + size, 16 * n : 16 * n + size] for n in range(count)]


def reference(python, model, pixels):
    with TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "exchange.npz"), pixels=pixels)
        script = Path(__file__).with_name("embedding_reference.py")
        subprocess.run([python, "-P", script, model, file], check=True)
        return dict(np.load(file))


def descriptions(tokens):
    return np.array([[pooled(block[None]) for block in blocks] for blocks in tokens])


def seconds(descriptor, pictures):
    """For a picture, from pixels to its description, with an empty cache."""
    with TemporaryDirectory() as os.environ["PATREC_CACHE"]:
        start = time.process_time()
        descriptor.describe(pictures)
        return (time.process_time() - start) / len(pictures)


def main(python, size="224"):
    default = patrec.create("embedding", size=size)
    pictures = crops(default.size)
    pixels = np.array(list(map(standardised, pictures)))
    theirs = reference(python, default.model, pixels)
    print("PyTorch, singly and in eights: {:.1f} and {:.1f} ms".format(*1000 * theirs["seconds"]))
    for precision in ("int8", "full"):
        descriptor = patrec.create("embedding", size=size, precision=precision)
        ours = np.array([descriptor.fetch().outputs(each) for each in pixels[:4]])[:, :, 0]
        gap = abs(descriptions(ours) - descriptions(theirs["tokens"])).max()
        best = min(seconds(descriptor, pictures) for _ in range(2))
        ratios = "{:.1f} and {:.1f}".format(*theirs["seconds"] / best)
        print(f"{precision}: {1000 * best:.1f} ms, {ratios} times as fast; largest gap {gap:.1e}")
        print(f"  largest gap in any token: {abs(ours - theirs['tokens']).max():.1e}")
    if gap > TOLERANCE:
        sys.exit(f"Full precision differs from the reference by more than {TOLERANCE}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
