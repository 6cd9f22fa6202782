description: A link that is down with FEC off would come back with too small an MTU
fabric: {preset: b300-roce, nodes: 9, unit_nodes: 12, spines: 4}
duration: 1d
faults:
  - {kind: unequal-mtu, ports: [spine-p2-02 port 2], bytes: 2295}
  - {kind: unequal-fec, ports: [spine-p2-02 port 2]}
expect:
  findings: {unequal-fec: 1, unequal-mtu: 1}
  promises: kept
