"""Exact model counting: plan a component, count it, combine the components under the total, sample."""
