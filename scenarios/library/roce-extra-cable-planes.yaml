description: An extra cable between the planes is one finding
fabric: {preset: b300-roce, nodes: 2, unit_nodes: 6}
seed: 330551
duration: 1d
faults:
  - {kind: extra-cable, ports: [leaf-su01-r14 port 87]}
expect:
  ports: planted
