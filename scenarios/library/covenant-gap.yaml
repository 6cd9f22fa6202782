description: A switch misses one daily reading, which leaves 48 hours between two
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
duration: 4d
faults:
  - {kind: mute-switch, tier: leaf, at: 1d12h, until: 2d12h}
expect:
  covenants: {dark-or-narrow: incomplete}
