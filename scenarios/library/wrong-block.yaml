description: Slurm has a tray in another rack's block
fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}
duration: 1d
faults:
  - {kind: wrong-block}
expect:
  findings: {}
  gates:
    physical: pass
    topology: pass
    nvlink: fail
