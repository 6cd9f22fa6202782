description: With two servers of each make in a unit, a swap in one does not put all its cables in the wrong
fabric: {preset: h100-roce, nodes: 13, unit_nodes: 4, spines: 2}
seed: 295313
duration: 1d
untidy: [adapter-numbering, as-built-design]
faults:
  - {kind: rail-swap, rails: [7, 4]}
expect:
  ports: planted
  promises: kept
