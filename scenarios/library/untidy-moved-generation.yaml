description: Cables that move back to an older generation are not projected to break its limit
fabric: {preset: a100-hdr, nodes: 13, unit_nodes: 4}
seed: 1
duration: 2d
untidy: [mixed-generations]
faults:
  - {kind: wrong-unit, hosts: [gpu-013], at: 1d}
expect:
  promises: kept
