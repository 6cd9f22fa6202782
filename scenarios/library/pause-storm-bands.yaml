description: Storms, on either side of 1% of 128 links
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: pause-storm, count: 1}
  - {kind: pause-storm, count: 1, at: 2d}
expect:
  at:
    1d: {findings: {pause-storm: {count: 1, points: 4}}}
  findings: {pause-storm: {count: 2, points: 8}}
