"""Splits, scores, and how far the scores can be trusted."""

from patrec.evaluation.splits import (
    Split,
    first_groups,
    groups_per_class,
    per_class_split,
    stratified_folds,
)

__all__ = ["Split", "first_groups", "groups_per_class", "per_class_split", "stratified_folds"]
