description: One GPU has not joined its rack's NVLink domain
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: outside-clique}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
