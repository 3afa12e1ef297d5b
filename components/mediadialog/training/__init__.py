"""Batching, the one DeepSpeed loop, and its checkpoints."""
