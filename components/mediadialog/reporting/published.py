"""The papers' own figures, under the names that the `interview` preset gives their rows. None is unavailable.

EMNLP: Majumder, Li, Ni and McAuley (2020), "Interview: Large-scale Modeling of Media Dialog with Discourse
Patterns and Knowledge Grounding". arXiv: the same authors' 2020 preprint that introduced the corpus.
"""

# EMNLP Table 2: F1, in the order of `question_kinds`.
question_kinds = ("polar", "subjective", "combative")
question_types = {
    "mlp": (55.61, 50.87, 48.91),
    "cnn": (68.20, 53.91, 57.19),
    "lstm": (66.87, 51.96, 49.70),
    "bert": (75.31, 66.92, 58.10),
    "mlp-history": (68.71, 61.21, 60.81),
    "cnn-history": (74.71, 67.98, 65.87),
    "lstm-history": (70.49, 63.09, 60.54),
    "bert-history": (80.20, 76.92, 70.14),
}

# arXiv section 4.2: F1 without and with speaker embeddings.
role_change = {False: 63.2, True: 66.1}

# EMNLP Table 4, in the order of `table_4_columns`.
table_4_columns = ("PPL", "BLEU", "QR", "NPOG", "NPOC", "NEOG", "NEOC", "NIDF")
table_4 = {
    "gpt2": (28.6, 15.4, 34.2, 0.67, 0.57, 0.92, 0.98, 0.105),
    "gpt2-segments": (27.5, 17.5, 49.9, 1.70, 1.67, 1.56, 1.55, 0.117),
    "memnet-tfidf": (26.5, 17.8, 43.8, 1.86, 1.63, 1.51, 1.62, 0.187),
    "memnet-linked": (None, 17.7, 46.9, 1.98, 2.31, 2.89, 3.02, 0.197),
    "kgg-tfidf": (None, 18.1, 48.5, 2.73, 3.91, 3.01, 5.58, 0.245),
    "kgg-linked": (19.6, 19.2, 53.6, 3.24, 4.67, 3.44, 6.78, 0.267),
    "kgg-pattern": (17.2, 21.0, 56.7, 3.52, 6.92, 5.16, 7.85, 0.302),
    "kgg-types": (15.8, 20.3, 58.9, 3.67, 6.79, 5.89, 7.79, 0.359),
}

# EMNLP Table 3: pattern accuracy and question-type F1.
table_3 = {"kgg-linked": (38.5, 68.8), "kgg-pattern": (86.3, 76.2), "kgg-types": (87.9, 90.5)}

# arXiv Table 3, in the order of `speaker_columns`.
speaker_columns = ("PPL", "BLEU-1", "BLEU-4", "Words", "QR", "NPO", "HMA", "MRR")
speaker_models = {
    "plain-dialogpt": (20.4, 11.79, 0.29, 19.9, 53.1, 45.28, 0.1, 0.293),
    "plain-gpt2": (17.4, 11.00, 0.29, 18.2, 52.9, 45.54, 0.1, 0.293),
    "speaker-dialogpt": (15.3, 12.23, None, 20.8, 56.4, 47.02, 0.3174, 0.4662),
    "speaker-gpt2": (17.3, 12.04, None, 21.3, 59.4, 47.37, 0.3344, 0.481),
}

# arXiv Table 2: perplexity, by the corpus tuned on and then by the one scored. Switchboard may stand in for CALLHOME.
cross_domain = {
    row: {"interviews": interviews, "dailydialog": daily, "callhome": calls, "switchboard": calls}
    for row, (interviews, daily, calls) in {
        "gpt2": (35.20, 57.19, 137.21),
        "interviews": (17.77, 32.85, 51.40),
        "dailydialog": (50.05, 11.63, 82.67),
        **dict.fromkeys(("callhome", "switchboard"), (None, 33.30, 28.19)),
    }.items()
}
