description: Two healthy GB200 NVL72 racks pass the inspection and every gate
fabric: {preset: gb200-nvl72}
duration: 1d
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    point-to-point: pass
    congestion: pass
    nvlink: pass
    timing: pass
    units: pass
