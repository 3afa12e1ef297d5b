# The `interview` preset, sized for two cores, some hundreds of dialogs, and your own labels in data/labels.
# Each key replaces the same key of that preset.

retrieval.engine: embedded

labels.seed_labels: false
labeller: bert-history # as in the paper
classifiers.default: null
classifiers.mlp.epochs: 4
classifiers.cnn.epochs: 4
classifiers.lstm.epochs: 4
classifiers.mlp-history.epochs: 4
classifiers.cnn-history.epochs: 4
classifiers.lstm-history.epochs: 4
classifier_defaults.base: &encoder sentence-transformers/all-MiniLM-L6-v2
classifier_defaults.max_tokens: 256
classifier_defaults.learning_rate: 0.0001

role_change_defaults.base: *encoder
role_change_defaults.learning_rate: 0.0001
role_change_defaults.tokens_per_step: 4096

linker_defaults.base: &base distilbert/distilgpt2
linkers.causal: &rezero {links: retrieved, model: rezero, layers: 6, width: 64, max_tokens: 384, epochs: 3, rounds: 2, sample: 5, learning_rate: 0.003, tokens_per_step: 2048}
linkers.ungrounded: {<<: *rezero, links: none, reassign: false}
linkers.tfidf: {<<: *rezero, reassign: false}
linkers.every-epoch: {<<: *rezero, epochs: 1, rounds: 6}
linkers.oracle: {<<: *rezero, links: retrieved-oracle}

generator_defaults.base: *base
generator_defaults.epochs: 1
generator_defaults.optimizer: adamw # RAdam's own warm-up would outlast the run
generator_defaults.warmup: 0.05
generators.memnet-tfidf: &memnet {links: retrieved, labels: none, model: memnet, layout: emnlp, history: 5, layers: 5, width: 128, learning_rate: 0.001, epochs: 3}
generators.memnet-linked: {<<: *memnet, links: linked/causal}
generators.ours-smollm.max_tokens: 1024
generators.ours-passages: null
generators.kgg-types-oracle: null
generators.plain-dialogpt: null
generators.speaker-dialogpt: null
evaluation.control_sets: 2

# Switchboard stands in for CALLHOME.
domains: {dailydialog: {path: data/none}, switchboard: {path: data/none}}
cross_domain_defaults.base: *base
cross_domain_defaults.epochs: 1
cross_domain_defaults.most_turns: 6000
cross_domain.dialogpt: null
cross_domain.callhome: null
cross_domain.switchboard: {tuned_on: switchboard}
