"""Logistic regression."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sklearn.linear_model import LogisticRegression

from patrec.classifiers._linear import LibraryLinear
from patrec.classifiers.base import ProbabilisticClassifier


@dataclass(eq=False, repr=False)
class Logistic(LibraryLinear, ProbabilisticClassifier):
    """The softmax of linear functions, fitted by scikit-learn on the penalised log loss."""

    C: Annotated[
        float, Field(gt=0, description="The weight of the loss against that of the penalty.")
    ] = 1.0
    max_iter: Annotated[int, Field(ge=1, description="The most steps of L-BFGS.")] = 1000

    def _model(self) -> LogisticRegression:
        return LogisticRegression(C=self.C, max_iter=self.max_iter)

    def _note(self, model: LogisticRegression) -> None:
        self.n_iter_ = int(model.n_iter_[0])
        self.converged_ = self.n_iter_ < self.max_iter
