description: A leaf that is known only by its absence comes back in its own plane
fabric: {preset: b300-roce, nodes: 9, unit_nodes: 12}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: dead-switch}
expect:
  promises: kept
