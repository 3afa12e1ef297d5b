"""The pipeline's stages. Each reads parameters, calls the library and writes its outputs."""
