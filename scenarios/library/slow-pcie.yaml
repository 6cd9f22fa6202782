description: An adapter in a slot of half its width, which keeps its switch waiting
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
faults:
  - {kind: slow-pcie}
expect:
  findings: {slow-drain: 1}
  gates:
    physical: pass
    topology: pass
    point-to-point: fail
