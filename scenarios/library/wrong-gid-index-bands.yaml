description: Adapters with another GID index, on either side of 20% of 64
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: wrong-gid-index, count: 12}
  - {kind: wrong-gid-index, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {wrong-gid-index: {count: 12, points: 3}}}
  findings: {wrong-gid-index: {count: 13, points: 8}}
