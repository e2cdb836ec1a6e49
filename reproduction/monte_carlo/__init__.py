"""Tests the Go paper's proposal that the network can guide a Monte Carlo program."""
