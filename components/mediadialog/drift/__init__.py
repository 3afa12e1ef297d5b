"""Whether new episodes, or a model's turns, differ from those before."""
