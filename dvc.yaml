# The pipeline. A stage reruns when its data, its parameters or its code change, and only then.

vars:
  # The link finds the environment that made this workspace, activated or not. DVC_ROOT leads back from an experiment's copy.
  - stage: env PATH=".mediadialog/bin:$DVC_ROOT/.mediadialog/bin:$PATH" mediadialog stage
  - code: .installed/code

stages:
  libraries:
    cmd: ${stage} libraries
    outs:
      - .installed/libraries/releases.json:
          cache: false

  fingerprint:
    cmd: ${stage} fingerprint
    deps:
      - ${code}
      - .installed/libraries/releases.json
    outs:
      - data/fingerprints

  scrape:
    foreach: ${sources}
    do:
      cmd: ${stage} scrape
      params:
        - sources.${key}
      deps:
        - ${item.path}
        - data/fingerprints/scrape.json
      outs:
        - data/raw/${key}

  parse:
    cmd: ${stage} parse
    params: [sources, corpus]
    deps:
      - data/raw
      - ${corpus.speakers}
      - ${corpus.metadata}
      - data/fingerprints/parse.json
    outs:
      - data/parsed

  validate:
    cmd: ${stage} validate
    params: [validation, split]
    deps:
      - data/parsed
      - data/fingerprints/validate.json
    outs:
      - data/valid
      - reports/quality

  split:
    cmd: ${stage} split
    params: [split]
    deps:
      - data/valid
      - data/fingerprints/split.json
    outs:
      - data/split

  index:
    cmd: ${stage} index
    params: [retrieval.engine, retrieval.scoring]
    deps:
      - data/valid
      - data/split
      - data/fingerprints/index.json
    outs:
      - data/index

  retrieve:
    cmd: ${stage} retrieve
    params: [retrieval]
    deps:
      - data/index
      - data/split
      - data/fingerprints/retrieve.json
    outs:
      - data/retrieved
      - data/retrieved-oracle
      - data/own-story
      - data/unrelated

  hold-out:
    cmd: ${stage} hold-out
    params: [labels]
    deps:
      - data/seed-labels
      - ${labels.folder}
      - data/split/episodes.parquet
      - data/fingerprints/hold-out.json
    outs:
      - data/held-out.json

  train-classifier:
    foreach: ${classifiers}
    do:
      cmd: ${stage} train-classifier
      params:
        - labels
        - classifier_defaults
        - classifiers.${key}
      deps:
        - data/seed-labels
        - ${labels.folder}
        - data/held-out.json
        - data/fingerprints/train-classifier.json
      outs:
        - data/models/classifiers/${key}
        - data/results/classifiers/${key}

  distil:
    foreach: ${students}
    do:
      cmd: ${stage} distil
      params:
        - labels
        - students.${key}
      deps:
        - ${labels.folder}
        - data/valid
        - data/split/episodes.parquet
        - data/models/classifiers/${item.teacher}
        - data/fingerprints/distil.json
      outs:
        - data/models/classifiers/${key}
        - data/results/classifiers/${key}

  label:
    cmd: ${stage} label
    params: [labeller]
    deps:
      - data/valid
      - data/models/classifiers/${labeller}
      - data/fingerprints/label.json
    outs:
      - data/labelled

  analyze:
    cmd: ${stage} analyze
    params: [analysis, sources]
    deps:
      - data/valid
      - data/labelled
      - ${analysis.sample}
      - data/fingerprints/analyze.json
    outs:
      - data/results/analysis

  drift:
    cmd: ${stage} drift
    params: [drift, split]
    deps:
      - data/valid
      - data/labelled
      - data/fingerprints/drift.json
    outs:
      - reports/drift

  role-change:
    foreach: ${role_change}
    do:
      cmd: ${stage} role-change
      params:
        - role_change_defaults
        - role_change.${key}
      deps:
        - data/split
        - data/fingerprints/role-change.json
      outs:
        - data/results/role-change/${key}

  link:
    foreach: ${linkers}
    do:
      cmd: ${stage} link
      params:
        - retrieval.documents
        - linker_defaults
        - linkers.${key}
      deps:
        - data/split
        - data/index/documents.parquet
        - data/${item.links}
        - data/fingerprints/link.json
      outs:
        - data/linked/${key}
        - data/results/linkers/${key}

  train:
    foreach: ${generators}
    do:
      cmd: ${stage} train
      params:
        - generator_defaults
        - generators.${key}
      deps:
        - data/split
        - data/${item.links}
        - data/${item.labels}
        - data/fingerprints/train.json
      outs:
        - data/models/generators/${key}
      plots:
        - data/curves/${key}:
            x: step

  evaluate:
    foreach: ${generators}
    do:
      cmd: ${stage} evaluate
      params: [evaluation]
      deps:
        - data/models/generators/${key}
        - data/split
        - data/${item.links}
        - data/${item.labels}
        - data/fingerprints/evaluate.json
      outs:
        - data/results/generators/${key}
        - data/dev-scores/${key}.parquet

  domain:
    foreach: ${domains}
    do:
      cmd: ${stage} domain
      params:
        - domains.${key}
      deps:
        - ${item.path}
        - data/fingerprints/domain.json
      outs:
        - data/domains/${key}

  cross-domain:
    foreach: ${cross_domain}
    do:
      cmd: ${stage} cross-domain
      params:
        - domains
        - cross_domain_defaults
        - cross_domain.${key}
      deps:
        - data/split
        - data/domains
        - data/fingerprints/cross-domain.json
      outs:
        - data/results/cross-domain/${key}

  report:
    cmd: ${stage} report
    params: [sources, classifiers, students, labeller, role_change, linkers, generators, cross_domain, drift]
    deps:
      - data/results
      - data/valid
      - data/split
      - data/index/summary.json
      - data/retrieved
      - data/ratings
      - reports/drift
      - data/fingerprints/report.json
    outs:
      - reports/index.html
      - reports/reply-drift.html
    metrics:
      - reports/metrics.json:
          cache: false

  promote:
    cmd: ${stage} promote
    params: [generators, labeller]
    deps:
      - data/models
      - data/dev-scores
      - data/valid
      - data/split
      - data/index
      - data/retrieved
      - data/fingerprints/promote.json
    outs:
      - .installed/served/receipt:
          cache: false
