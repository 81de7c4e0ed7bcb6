"""Models for real data, with scikit-learn's interface. They take raw features, without ones."""

from linreg._checks import AccuracyWarning
from linreg.estimators.linear import LinearRegression
from linreg.estimators.penalized import Lasso, LassoCV, Ridge, RidgeCV
from linreg.estimators.report import Summary

__all__ = ["AccuracyWarning", "Lasso", "LassoCV", "LinearRegression", "Ridge", "RidgeCV", "Summary"]
