# yaml-language-server: $schema=../schemas/plan.schema.json
# Principal component analysis, and clusters on its first components.
title: Decathlon

data:
  path: ../examples/data/decathlon.csv
  id: athlete

analysis:
  - name: events
    kind: pca
    title: The ten events
    text: >
      41 performances at the 2004 Olympic Games and the 2004 Decastar. In the races a low number is good, so their
      arrows point away from the best athletes.
    active: ["100m:1500m"]
    factors: kaiser
    compare: [parallel]
    supplementary:
      numeric: [Points]
      categorical: [Competition]
    names:
      Overall: [Long.jump]
    maps:
      - { axes: [1, 2], ellipses: [Competition], label_individuals: true }
      - { axes: [3, 4] }
    save_scores: true
    expect:
      factors: 4
      percent_kept: ">= 70"
      loads_on: { Overall: [100m, Long.jump] }

  - name: profiles
    kind: cluster
    title: Kinds of athlete
    from: events
    clusters: 4
    supplementary:
      min_group_size: 1 # these results are public, so a small cluster gives nothing away
    maps:
      - label_individuals: true
    expect:
      cluster_size: ">= 3"
