description: An adapter stalls, and its switch port's watchdog catches that
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: pause-storm, at: 1d}
expect:
  findings: {pause-storm: {count: 1, severity: high}}
  ports: planted
