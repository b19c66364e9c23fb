"""The parts of `benchmarks.fit`."""
