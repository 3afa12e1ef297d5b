# Every setting of the pipeline. docs/parameters.md describes each one.

# Raw material. Each source is a file, a folder or a zip archive, a Kaggle data set, or a crawl of npr.org.
sources:
  transcripts: {holds: transcripts, path: data/sample/transcripts}
  articles: {holds: articles, path: data/sample/articles}

corpus:
  speakers: data/speakers.csv # your corrections to names and roles
  metadata: data/none # a table of columns to join to episodes, by file or id
  hosts: [] # who hosts, where the labels do not say
  date_order: null # dmy or mdy, for dates such as 01/02/2020
  encoding: null # of text files that are not UTF-8, UTF-16 or Windows-1252
  accept_doubted: false # keep files that seem not to have been understood

# The share of each kind of record that may be faulty before the run stops.
validation:
  files: 0.1
  episodes: 0.1
  turns: 0.05
  articles: 0.1

split:
  method: auto # auto: the corpus's own split if it has one, else hash. Or hash, or date.
  dev: 0.1
  test: 0.1
  seed: 0
  dev_from: null # for a split by date
  test_from: null
  multi_party: false # true also trains on episodes with more than two speakers
  without: [] # leave out dialogs with a reporter, caller or clip
  limit: null # keep at most this many dialogs

retrieval:
  engine: embedded # or opensearch, for a local server, or a server's URL
  scoring: bm25 # or tfidf
  recency: auto # how much older articles are marked down: estimated from the links, or 0 (the paper) to 1
  candidates: 50
  documents: 5 # how many of them ground a dialog

labels:
  folder: data/labels # your own labelled exchanges
  seed_labels: true # the paper's classifiers also learn the bundled fiction
  dev: 0.1
  test: 0.1

# Each row of `classifiers` starts from these.
classifier_defaults:
  model: encoder # as in the paper, or its baselines mlp, cnn and lstm. Or exchange, which also reads the reply.
  base: sentence-transformers/all-MiniLM-L6-v2 # any Hugging Face encoder, or a folder
  history: true
  pooling: mean
  frozen_layers: 3
  epochs: 2
  learning_rate: 0.0002
  tokens_per_step: 1024

classifiers:
  # The shipped labeller, tuned on your labels once you have some
  default: {model: exchange, base: shipped, frozen_layers: 3, epochs: 4, learning_rate: 0.00015}
  small: {}

# Small exchange models that learn from a classifier's reading of the corpus, such as `quick: {teacher: default, base: ...}`.
students: {}

labeller: default # the classifier or student that labels the corpus

role_change_defaults:
  base: sentence-transformers/all-MiniLM-L6-v2
  frozen_layers: 0
  max_tokens: 64
  epochs: 1
  learning_rate: 0.0001
  most_examples: null

role_change:
  speakers: {speakers: true}

analysis:
  by: [] # by default host, program and year
  where: []
  sample: data/validation # a random sample that you labelled, to correct shares by

linker_defaults:
  model: pretrained # or rezero, the paper's network. Each has its own defaults for the other keys.
  base: distilbert/distilgpt2 # any Hugging Face causal model, or a folder

# `links` names the candidates: retrieved (causal), retrieved-oracle (the paper's procedure) or none.
linkers:
  causal: {links: retrieved}

# Each row of `generators` starts from these.
generator_defaults:
  base: distilbert/distilgpt2 # any Hugging Face causal model, or a folder
  layout: script # or emnlp or arxiv, the papers' layouts
  history: dialog # whole-dialog passes. Or a window: 5 (turns), or "512 tokens".
  grounding: headlines # or passages
  segments: true
  speakers: false
  guest_loss: false
  requests: false
  max_tokens: 1024
  target_tokens: 192
  grounding_tokens: 128
  epochs: 2
  patience: 1
  optimizer: adamw
  learning_rate: 0.0001
  rate_factors: [] # such as [0.3, 1, 3], to try these multiples of the rate on a few dialogs first
  warmup: 0.05
  weight_decay: 0.01
  dropout: 0.1
  tokens_per_step: 4096
  precision: auto # bf16 where the hardware has it, else fp32
  seed: 0

# A row is a model in the report, and names its inputs under data/.
# links: none, retrieved, retrieved-oracle, linked/LINKER, own-story (a leak) or unrelated. labels: none or labelled.
generators:
  base: {links: none, labels: none, epochs: 0} # untuned, reading the interview as plain text
  plain: {links: none, labels: none, learning_rate: 0.0001}
  speaker: {links: none, labels: none, speakers: true, epochs: 1}
  grounded: {links: linked/causal, labels: labelled, requests: true, dialog_weight: 2, pattern_weight: 1, types_weight: 1}

evaluation:
  top_k: 5
  temperature: 1.0
  max_new_tokens: 96
  seed: 0
  generated_dialogs: null # write turns for only this many test dialogs; all are still scored
  control_sets: 3
  probe_dialogs: 2000

# Perplexity across corpora, such as `dailydialog: {path: ...}` and `tuned: {tuned_on: dailydialog}`.
domains: {}
cross_domain_defaults: {segments: false}
cross_domain: {}

drift:
  recent: 0.2 # the newest share of episodes, which the report compares with the rest
  significance: 0.02 # the chance of a false alarm, over all columns

# For `mediadialog schedule`. Each flow has a cron expression, or null to run only from the UI.
schedule:
  refresh: "0 3 * * *"
  reproduce: "0 5 * * 0"
  quality: "0 * * * *"
  timezone: UTC
  retrain_share: 0.05 # refresh retrains when this share of episodes is new, or when the new ones have drifted
  port: 4200

# Changing these reruns nothing.
compute:
  processes: 1 # on each host; one for each GPU
  hosts: [] # several nodes, reached over SSH
  zero_stage: 0
  tokens_per_pass: null # by default, what fits the GPU or suits a CPU
  checkpoint_minutes: 10
  parallel_stages: null # by default, as many as the cores and GPUs allow
