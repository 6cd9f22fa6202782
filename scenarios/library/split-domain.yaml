description: A rack is two NVLink domains
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: split-domain}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
