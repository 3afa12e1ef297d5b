"""Parameters, paths, atomic outputs, locks and child processes."""
