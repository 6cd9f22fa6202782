description: A spare leaf with a stray cable repeats no choice of another switch
fabric: {preset: b300-roce, nodes: 7, unit_nodes: 12}
seed: 141496
duration: 1d
untidy: [spare-links]
faults:
  - {kind: extra-cable, ports: [leaf-su01-r2 port 19]}
  - {kind: static-routing}
expect:
  ports: planted
