# Both papers in full. Each key replaces the same key of params.yaml.

sources:
  # With a copy of your own, make it the path and remove the kaggle key.
  release: {holds: transcripts, path: data/none, kaggle: shuyangli94/interview-npr-media-dialog-transcripts}

retrieval.engine: opensearch

classifiers:
  default: {model: exchange, base: shipped, frozen_layers: 3, epochs: 4, learning_rate: 0.00015, tokens_per_step: 1024}
  # EMNLP paper, Table 2
  mlp: &baseline {model: mlp, history: false, epochs: 12, learning_rate: 0.0002}
  cnn: {<<: *baseline, model: cnn}
  lstm: {<<: *baseline, model: lstm}
  bert: {history: false}
  mlp-history: {<<: *baseline, history: true}
  cnn-history: {<<: *baseline, model: cnn, history: true}
  lstm-history: {<<: *baseline, model: lstm, history: true}
  bert-history: {history: true}
classifier_defaults: {base: google-bert/bert-base-uncased, pooling: first, frozen_layers: 0, max_tokens: 512, history_words: 128, epochs: 4, learning_rate: 0.00005, tokens_per_step: 2048}

# arXiv paper, section 4.2
role_change_defaults: {base: google-bert/bert-base-uncased, pooling: first, frozen_layers: 0, max_tokens: 128, epochs: 1, learning_rate: 0.00005, tokens_per_step: 16384}
role_change:
  text: {speakers: false}
  speakers: {speakers: true}

linker_defaults: {base: openai-community/gpt2}
linkers:
  # EMNLP paper, Figure 3
  causal: &rezero {links: retrieved, model: rezero, layers: 6, width: 512, epochs: 3, rounds: 4, sample: 10, learning_rate: 0.0005, tokens_per_step: 32768}
  ungrounded: {<<: *rezero, links: none, reassign: false}
  tfidf: {<<: *rezero, reassign: false}
  every-epoch: {<<: *rezero, epochs: 1, rounds: 12}
  oracle: {<<: *rezero, links: retrieved-oracle}
  # Ours
  pretrained: {links: retrieved, model: pretrained}
  pretrained-oracle: {links: retrieved-oracle, model: pretrained}

generator_defaults.base: openai-community/gpt2
generator_defaults.epochs: 3
generator_defaults.tokens_per_step: 2048 # the papers' batch of 4 examples is about 1,700
generator_defaults.target_tokens: 256
generator_defaults.optimizer: radam
generator_defaults.warmup: 0
generator_defaults.learning_rate: 0.0000625
generator_defaults.rate_factors: [0.3, 1, 3]
generators:
  base: {links: none, labels: none, epochs: 0}
  ours: &ours {links: none, labels: none, guest_loss: true, optimizer: adamw, warmup: 0.05}
  # EMNLP paper, Table 4
  gpt2: &emnlp {links: none, labels: none, layout: emnlp, history: 5, segments: false}
  gpt2-segments: &segments {<<: *emnlp, segments: true}
  memnet-tfidf: &memnet {<<: *segments, links: retrieved, model: memnet, layers: 5, width: 256, optimizer: adamw, learning_rate: 0.001, epochs: 10}
  memnet-linked: {<<: *memnet, links: linked/causal}
  kgg-tfidf: {<<: *segments, links: retrieved}
  kgg-linked: &linked {<<: *segments, links: linked/causal, labels: labelled}
  kgg-pattern: &pattern {<<: *linked, dialog_weight: 2, pattern_weight: 1}
  kgg-types: &types {<<: *pattern, types_weight: 1}
  # The same under the paper's own procedure, which reads the turns that it predicts
  kgg-tfidf-oracle: {<<: *segments, links: retrieved-oracle}
  kgg-linked-oracle: {<<: *segments, links: linked/oracle}
  kgg-types-oracle: {<<: *types, links: linked/oracle}
  # arXiv paper, Table 3
  plain-gpt2: &arxiv {links: none, labels: none, layout: arxiv, history: 512 tokens, segments: false, speaker_slot: true}
  speaker-gpt2: {<<: *arxiv, speakers: true}
  plain-dialogpt: {<<: *arxiv, base: microsoft/DialoGPT-small}
  speaker-dialogpt: {<<: *arxiv, base: microsoft/DialoGPT-small, speakers: true}
  # Ours with documents. The dialog's own headline is the ceiling, and a leak; unrelated ones are the control.
  ours-retrieved: {<<: *ours, links: retrieved}
  ours-linked: {<<: *ours, links: linked/pretrained}
  ours-own: {<<: *ours, links: own-story}
  ours-unrelated: {<<: *ours, links: unrelated}
  ours-passages: {<<: *ours, links: retrieved, grounding: passages, grounding_tokens: 256}
  # Ours on a modern base
  ours-smollm: {<<: *ours, base: HuggingFaceTB/SmolLM2-135M, max_tokens: 2048}

# arXiv paper, Table 2. Give each corpus its path; CALLHOME needs a licence from the LDC.
domains:
  dailydialog: {path: data/none}
  callhome: {path: data/none}
cross_domain_defaults: {base: openai-community/gpt2, segments: false, epochs: 2, tokens_per_step: 2048, target_tokens: 256, learning_rate: 0.0000625, rate_factors: [0.3, 1, 3]}
cross_domain:
  gpt2: {}
  dialogpt: {base: microsoft/DialoGPT-small, layout: arxiv}
  interviews: {tuned_on: interviews}
  dailydialog: {tuned_on: dailydialog}
  callhome: {tuned_on: callhome}
