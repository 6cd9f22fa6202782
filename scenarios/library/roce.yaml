description: A healthy Ethernet fabric passes its inspection and every gate
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 1d
expect:
  total: 100
  verdict: pass
  findings: {}
  gates:
    physical: pass
    topology: pass
    point-to-point: pass
    congestion: pass
    nvlink: pass
    timing: pass
    units: pass
