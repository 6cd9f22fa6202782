description: A link of a hot switch flaps for a reason of its own, as the plan must warn that it may
fabric: {preset: h100-ndr, nodes: 16}
faults:
  - {kind: hot-switch, switches: [leaf-su01-r2]}
  - {kind: flapping, ports: [leaf-su01-r2 port 3], per_day: 10}
expect:
  ports: planted
  promises: kept
