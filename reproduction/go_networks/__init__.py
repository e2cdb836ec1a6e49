"""Tests the Go paper by Kandiah, Georgeot and Giraud. Each module adds its claims to the study."""

# isort: off
from .study import STUDY
from . import counts, spectra, communities, groups, play

__all__ = ["STUDY", "communities", "counts", "groups", "play", "spectra"]
