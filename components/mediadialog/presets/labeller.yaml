# The shipped labeller's recipe, for your own labels in data/labels and your own corpus.
# Each key replaces the same key of params.yaml.

classifiers:
  teacher: {model: exchange, base: FacebookAI/roberta-base, frozen_layers: 6, epochs: 2, learning_rate: 0.00008, tokens_per_step: 1600}

students:
  student:
    teacher: teacher
    base: sentence-transformers/all-MiniLM-L12-v2
    layers: 9
    frozen_layers: 1
    unlabelled: 22000
    label_repeats: 2
    epochs: 1
    learning_rate: 0.00015
    dropout: 0
    tokens_per_step: 2400

labeller: student
