description: Faults in three layers, at their weights
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 2d
faults:
  - {kind: licence-gap}
  - {kind: no-manager, at: 1d}
  - {kind: rail-swap}
expect:
  layers: {inventory: 20, cabling: 15, health: 20, configuration: 8, takeover: 15}
  total: 79 # 10 + 18.75 + 35 + 8 + 7.5, rounded down
