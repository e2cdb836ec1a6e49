"""The Go paper's proposal: does the network guide a Monte Carlo program? Start at __main__.py."""
