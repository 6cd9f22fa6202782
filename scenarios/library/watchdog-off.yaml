description: A switch has no PFC watchdog
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
faults:
  - {kind: watchdog-off}
expect:
  findings: {watchdog-off: {count: 1, severity: medium}}
  ports: planted
