description: Tables from before a repair make no loop with the cabling after it
fabric: {preset: h100-ndr, nodes: 7, unit_nodes: 10, manager_slot: true}
seed: 242387
duration: 2d
faults:
  - {kind: crossed, ports: [spine-01 port 32]}
  - {kind: dying-lane, ports: [leaf-su01-r6 port 34], lane: 1, over: 1d}
  - {kind: wrong-fec, ports: [leaf-su01-r3 port 2]}
  - {kind: static-routing}
expect:
  ports: planted
  promises: kept
