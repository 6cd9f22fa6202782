description: Unequal FEC on a crossed cable is reported at the ends that the cable has
fabric: {preset: h100-roce, nodes: 9, unit_nodes: 10}
seed: 1
duration: 1d
faults:
  - {kind: crossed, ports: [leaf-su01-r2 port 9]}
  - {kind: unequal-fec, ports: [leaf-su01-r2 port 9]}
expect:
  ports: planted
