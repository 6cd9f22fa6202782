description: A lost leaf of one plane is found, though the design was exported without it
fabric: {preset: b300-roce, nodes: 4, unit_nodes: 12}
seed: 1
duration: 1d
untidy: [as-built-design]
faults:
  - {kind: missing-switch, switches: [leaf-su01-r8]}
expect:
  ports: planted
