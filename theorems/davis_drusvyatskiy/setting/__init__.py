"""The paper's own objects: its risks, losses and corruptions, each beside its instances."""

from .composite import Composition
from .composite_instances import polynomial_map
from .corruption import CorruptedRegression
from .corruption_instances import corrupted_model, risk_subgradient
from .feature_loss_instances import finite_model, graph_point, kinked_model
from .feature_losses import FeatureLoss, RiskPair
from .gradient_instances import envelope_gradients, graph_points, linear_losses
from .gradients import EnvelopeGradients, RiskGraphs
from .outlier_instances import line_with_outlier
from .radial import Radial, degree
from .risk import Risk
from .risk_instances import empirical_risk, replaced_sample

__all__ = [
    "Composition",
    "CorruptedRegression",
    "EnvelopeGradients",
    "FeatureLoss",
    "Radial",
    "Risk",
    "RiskGraphs",
    "RiskPair",
    "corrupted_model",
    "degree",
    "empirical_risk",
    "envelope_gradients",
    "finite_model",
    "graph_point",
    "graph_points",
    "kinked_model",
    "line_with_outlier",
    "linear_losses",
    "polynomial_map",
    "replaced_sample",
    "risk_subgradient",
]
