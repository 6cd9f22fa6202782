description: A stray cable between the planes is no single point of failure
fabric: {preset: b300-roce, nodes: 17, unit_nodes: 6}
seed: 1
duration: 1d
withhold: [design]
faults:
  - {kind: extra-cable}
expect:
  ports: planted
