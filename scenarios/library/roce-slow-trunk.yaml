description: A slow link between switches is not put down to bad luck in hashing
fabric: {preset: h100-roce, nodes: 11, unit_nodes: 6, tiers: 3, spines: 3}
seed: 1
duration: 1d
routing: ecmp
faults:
  - {kind: reduced-speed, ports: [leaf-su02-r5 port 68]}
expect:
  promises: kept
