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
      - ${code}/corpus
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
      - ${code}/corpus
      - ${code}/retrieval
    outs:
      - data/retrieved
      - data/retrieved-oracle

  train-classifier:
    foreach: ${classifiers}
    do:
      cmd: ${stage} train-classifier ${key}
      params:
        - labels
        - classifier_defaults
        - classifiers.${key}
      deps:
        - data/seed-labels
        - ${labels.folder}
        - data/split/episodes.parquet
        - ${code}/stages/train_classifier.py
        - ${code}/statistics
        - ${code}/corpus
        - ${code}/training
        - ${code}/discourse
      outs:
        - data/models/classifiers/${key}
        - data/results/classifiers/${key}

  label:
    cmd: ${stage} label
    params: [labeller]
    deps:
      - data/valid
      - data/models/classifiers/${labeller}
      - ${code}/stages/label.py
      - ${code}/statistics
      - ${code}/corpus
      - ${code}/training
      - ${code}/discourse
    outs:
      - data/labelled

  analyze:
    cmd: ${stage} analyze
    params: [analysis, sources]
    deps:
      - data/valid
      - data/labelled
      - ${analysis.sample}
      - ${code}/stages/analyze.py
      - ${code}/statistics
      - ${code}/corpus
      - ${code}/training
      - ${code}/discourse
      - ${code}/reporting
    outs:
      - data/results/analysis

  drift:
    cmd: ${stage} drift
    params: [drift, split]
    deps:
      - data/valid
      - data/labelled
      - ${code}/stages/drift.py
      - ${code}/statistics
      - ${code}/corpus
      - ${code}/training
      - ${code}/discourse
      - ${code}/generation
      - ${code}/evaluation
    outs:
      - reports/drift

  role-change:
    foreach: ${role_change}
    do:
      cmd: ${stage} role-change ${key}
      params:
        - role_change_defaults
        - role_change.${key}
      deps:
        - data/split
        - ${code}/stages/role_change.py
        - ${code}/statistics
        - ${code}/corpus
        - ${code}/training
        - ${code}/discourse
      outs:
        - data/results/role-change/${key}

  link:
    foreach: ${linkers}
    do:
      cmd: ${stage} link ${key}
      params:
        - retrieval.documents
        - linker_defaults
        - linkers.${key}
      deps:
        - data/split
        - data/index/documents.parquet
        - data/${item.links}
        - ${code}/stages/link.py
        - ${code}/corpus
        - ${code}/retrieval
        - ${code}/training
        - ${code}/generation
        - ${code}/linking
      outs:
        - data/linked/${key}
        - data/results/linkers/${key}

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
        - data/${item.labels}
        - ${code}/stages/train.py
        - ${code}/corpus
        - ${code}/retrieval
        - ${code}/training
        - ${code}/generation
      outs:
        - data/models/generators/${key}
      plots:
        - data/curves/${key}:
            x: step

  evaluate:
    foreach: ${generators}
    do:
      cmd: ${stage} evaluate ${key}
      params: [evaluation]
      deps:
        - data/models/generators/${key}
        - data/split
        - data/${item.links}
        - data/${item.labels}
        - ${code}/stages/evaluate.py
        - ${code}/statistics
        - ${code}/corpus
        - ${code}/retrieval
        - ${code}/training
        - ${code}/generation
        - ${code}/evaluation
      outs:
        - data/results/generators/${key}

  domain:
    foreach: ${domains}
    do:
      cmd: ${stage} domain ${key}
      params:
        - domains.${key}
      deps:
        - ${item.path}
        - ${code}/stages/domain.py
        - ${code}/corpus
      outs:
        - data/domains/${key}

  cross-domain:
    foreach: ${cross_domain}
    do:
      cmd: ${stage} cross-domain ${key}
      params:
        - domains
        - cross_domain_defaults
        - cross_domain.${key}
      deps:
        - data/split
        - data/domains
        - ${code}/stages/cross_domain.py
        - ${code}/statistics
        - ${code}/corpus
        - ${code}/retrieval
        - ${code}/training
        - ${code}/generation
        - ${code}/evaluation
      outs:
        - data/results/cross-domain/${key}

  report:
    cmd: ${stage} report
    params: [sources, classifiers, labeller, role_change, linkers, generators, cross_domain, drift]
    deps:
      - data/results
      - data/valid
      - data/split
      - data/index/summary.json
      - data/retrieved
      - data/ratings
      - reports/drift
      - ${code}/stages/report.py
      - ${code}/statistics
      - ${code}/corpus
      - ${code}/retrieval
      - ${code}/training
      - ${code}/discourse
      - ${code}/generation
      - ${code}/evaluation
      - ${code}/suggestion
      - ${code}/reporting
    outs:
      - reports/index.html
      - reports/reply-drift.html
    metrics:
      - reports/metrics.json:
          cache: false
