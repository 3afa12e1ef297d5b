# Build from the repository's root: docker build -f infra/Dockerfile .
FROM python:3.11-slim

# Git serves `dvc exp`. The compiler serves torch.compile on a GPU.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git g++ \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home --uid 1000 worker \
    && install --directory --owner worker /workspace /home/worker/.cache

USER worker
WORKDIR /workspace
CMD ["mediadialog", "schedule"]
