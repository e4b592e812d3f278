"""The trusted theorems that turn bounds on a derivative into bounds on a function, with their
symbols."""

from verify.kernel import trusted
from verify.terms.properties import derivative as derivative

mean_value, trapezium = trusted.mean_value, trusted.trapezium
taylor, descent = trusted.taylor, trusted.descent
f, first, second = trusted.f, trusted.first, trusted.second
a, b, reach = trusted.end, trusted.start, trusted.reach
low, high, modulus = trusted.low, trusted.high, trusted.modulus
