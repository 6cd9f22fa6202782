description: One tray runs another version of IMEX
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: imex-mismatch}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
