description: Two stray cables do not make a leaf a spine
fabric: {preset: b300-roce, nodes: 9, unit_nodes: 4}
seed: 908291
duration: 1d
routing: ecmp
withhold: [design]
faults:
  - {kind: extra-cable, ports: [leaf-su03-r1 port 40]}
  - {kind: extra-cable, ports: [leaf-su01-r13 port 10]}
expect:
  promises: kept
