description: One tray's IMEX has stopped
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: imex-down}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
