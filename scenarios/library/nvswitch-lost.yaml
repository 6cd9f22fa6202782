description: A rack has lost a switch chip
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: nvswitch-lost}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
