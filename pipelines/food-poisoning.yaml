# yaml-language-server: $schema=../schemas/plan.schema.json
# Multiple correspondence analysis, first as it comes and then with its rare levels made passive.
title: A food-poisoning outbreak

data:
  path: ../examples/data/poison.csv

prepare:
  - step: recode
    columns: [Sick, "Nausea:Icecream"]
    values: {
      Sick_y: "yes", Nausea_y: "yes", Vomit_y: "yes", Abdo_y: "yes", Fever_y: "yes", Diarrhea_y: "yes",
      Potato_y: "yes", Fish_y: "yes", Mayo_y: "yes", Courg_y: "yes", Cheese_y: "yes", Icecream_y: "yes",
      Sick_n: "no", Nausea_n: "no", Vomit_n: "no", Abdo_n: "no", Fever_n: "no", Diarrhea_n: "no",
      Potato_n: "no", Fish_n: "no", Mayo_n: "no", Courg_n: "no", Cheese_n: "no", Icecream_n: "no",
    }

analysis:
  - name: all-levels
    kind: mca
    title: Symptoms and foods
    text: >
      55 children reported five symptoms and six foods. The diagnosis is supplementary, so it checks the reading
      without shaping it. The warnings show why only the first axis should be read.
    active: ["Nausea:Icecream"]
    supplementary:
      categorical: [Sick]
    names:
      Illness: [Abdominals=yes, Diarrhae=yes, Fever=yes]
    maps:
      - ellipses: [Sick]

  - name: specific
    kind: mca
    title: The same, without the rare levels
    text: Levels that under 10% of the children have are passive here, so they no longer take axes for themselves.
    active: ["Nausea:Icecream"]
    rare: { below: 0.1, action: passive }
    supplementary:
      categorical: [Sick]
    names:
      Illness: [Abdominals=yes, Diarrhae=yes, Fever=yes]
    expect:
      loads_on:
        Illness: [Abdominals=yes, Diarrhae=yes, Fever=yes]
      no_warnings: [rare_axis]
