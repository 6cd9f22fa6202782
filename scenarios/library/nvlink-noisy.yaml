description: An NVLink in a rack has errors
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: nvlink-noisy}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
