"""The poster's own objects: its linear models and Jacobians, beside their instances."""

from .jacobians import Jacobians
from .linear_model_instances import linear_model
from .linear_models import GeneralisedLinear, LinearModel, RobustRegression

__all__ = ["GeneralisedLinear", "Jacobians", "LinearModel", "RobustRegression", "linear_model"]
