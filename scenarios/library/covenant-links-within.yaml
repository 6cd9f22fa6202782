description: One dark link in 256 and two noisy ones keep the covenants on links
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 2} # 256 links
duration: 9d
faults:
  - {kind: dark, tier: uplink} # 0.39%, for longer than 7 days
  - {kind: ber-drift, tier: uplink, over: 0, count: 2} # 0.78%
expect:
  covenants: {design-match: kept, dark-or-narrow: kept, bit-errors: kept}
