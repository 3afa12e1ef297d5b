# The pipeline. A stage reruns when its data, its parameters or its code change, and only then.

vars:
  # The link finds the environment that made this workspace, activated or not.
  - stage: env PATH=".mediadialog/bin:$PATH" mediadialog stage
  - code: components/mediadialog

stages:
  scrape:
    foreach: ${sources}
    do:
      cmd: ${stage} scrape ${key}
      params:
        - sources.${key}
      deps:
        - ${item.path}
        - ${code}/stages/scrape.py
        - ${code}/corpus
      outs:
        - data/raw/${key}

  parse:
    cmd: ${stage} parse
    params: [sources, corpus]
    deps:
      - data/raw
      - ${corpus.speakers}
      - ${code}/stages/parse.py
      - ${code}/corpus
    outs:
      - data/parsed

  validate:
    cmd: ${stage} validate
    params: [validation, split]
    deps:
      - data/parsed
      - ${code}/stages/validate.py
      - ${code}/corpus
    outs:
      - data/valid
      - reports/quality

  split:
    cmd: ${stage} split
    params: [split]
    deps:
      - data/valid
      - ${code}/stages/split.py
      - ${code}/corpus
    outs:
      - data/split

  index:
    cmd: ${stage} index
    params: [retrieval.engine, retrieval.scoring]
    deps:
      - data/valid
      - data/split
      - ${code}/stages/index.py
      - ${code}/retrieval
    outs:
      - data/index

  retrieve:
    cmd: ${stage} retrieve
    params: [retrieval]
    deps:
      - data/index
      - data/split
      - ${code}/stages/retrieve.py
      - ${code}/retrieval
    outs:
      - data/retrieved
      - data/retrieved-oracle

  train:
    foreach: ${generators}
    do:
      cmd: ${stage} train ${key}
      params:
        - generator_defaults
        - generators.${key}
      deps:
        - data/split
        - data/${item.links}
        - ${code}/stages/train.py
        - ${code}/training
        - ${code}/generation
      outs:
        - data/models/generators/${key}
        - data/curves/${key}

  evaluate:
    foreach: ${generators}
    do:
      cmd: ${stage} evaluate ${key}
      params: [evaluation]
      deps:
        - data/models/generators/${key}
        - data/split
        - data/${item.links}
        - ${code}/stages/evaluate.py
        - ${code}/training
        - ${code}/generation
        - ${code}/evaluation
      outs:
        - data/results/generators/${key}

  report:
    cmd: ${stage} report
    params: [sources, generators]
    deps:
      - data/results
      - data/valid
      - data/split
      - data/index/summary.json
      - data/retrieved/summary.json
      - ${code}/stages/report.py
      - ${code}/statistics
      - ${code}/evaluation
      - ${code}/reporting
    outs:
      - reports/index.html
    metrics:
      - reports/metrics.json:
          cache: false
