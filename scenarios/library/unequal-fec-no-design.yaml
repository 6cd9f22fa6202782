description: Without a design, a port that has light and FEC off is found, at the rule's own cost
fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}
duration: 3d
withhold: [design]
faults:
  - {kind: unequal-fec, ports: [spine-02 Ethernet52]}
expect:
  layers: {configuration: 18}
  findings: {unequal-fec: 1, uneven-uplinks: 1}
