#!/usr/bin/env bash
# Both papers' tables, shrunk to run on two cores. The figures in docs/papers.md come from here.
# Usage: papers_on_a_cpu.sh TRANSCRIPTS ARTICLES LABELLED_QUESTIONS DAILYDIALOG SWITCHBOARD NEW_FOLDER
set -euo pipefail

small=sentence-transformers/all-MiniLM-L6-v2
common=(
  retrieval.engine=embedded
  labels.seed_labels=false labels.dev=0.15 labels.test=0.25 classifiers.default=null labeller=bert-history
  classifiers.{bert,bert-history}.{base=$small,learning_rate=0.0001}
  role_change_defaults.{base=$small,pooling=mean,max_tokens=48,learning_rate=0.0001,tokens_per_step=2048,most_examples=8000}
)
on_72_dialogs=(
  split.limit=72 split.test=0.25 "role_change={}" classifiers.{mlp,cnn,lstm}{,-history}=null classifiers.bert=null
  linker_defaults.{base=distilbert/distilgpt2,width=64,max_tokens=320,rounds=2,sample=3,learning_rate=0.003,tokens_per_step=2048}
  linkers.every-epoch.rounds=6
  generator_defaults.{base=distilbert/distilgpt2,epochs=1,tokens_per_step=2048}
  generators.best{,-gpt2,-gpt2-ungrounded,-gpt2-passages}.epochs=1 generators.best.max_tokens=1024
  generators.memnet-{tfidf,linked}.{width=64,epochs=3,learning_rate=0.003}
  # RAdam's own warm-up outlasts so short a run. So the papers' rows get our optimizer, and one more row keeps theirs.
  generators.{gpt2,gpt2-segments,kgg-{tfidf,linked,pattern,types,linked-oracle},{plain,speaker}-gpt2}.{optimizer=adamw,learning_rate=0.0001,warmup=0.05}
  "generators.kgg-tfidf-radam={links: retrieved, labels: none, layout: emnlp, history: 5, optimizer: radam, learning_rate: 0.0000625, warmup: 0}"
  generators.{plain,speaker}-dialogpt=null generators.kgg-{tfidf,types}-oracle=null cross_domain.dialogpt=null
  evaluation.{generated_dialogs=6,control_sets=4,max_new_tokens=64}
  "domains.dailydialog.path=$4" "domains.callhome.path=$5"
  cross_domain_defaults.{base=distilbert/distilgpt2,epochs=1,tokens_per_step=1024,most_turns=600}
)

workspace() {
  mediadialog init "$1" --preset interview --transcripts "$transcripts" --articles "$articles" "${@:2}"
  cp "$labelled" "$1/data/labels/"
}
transcripts=$1 articles=$2 labelled=$3
workspace "$6/classifiers" "${common[@]/#/--set=}"
workspace "$6/generators" "${common[@]/#/--set=}" "${on_72_dialogs[@]/#/--set=}"
(cd "$6/classifiers" && dvc repro train-classifier role-change)
(cd "$6/generators" && mediadialog run)
