description: Two dark links in 256 trip their covenants after a week, and three noisy ones at once
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 2} # 256 links
duration: 9d
faults:
  - {kind: dark, tier: uplink, count: 2, at: 1d} # 0.78%
  - {kind: ber-drift, tier: uplink, over: 0, count: 3, at: 2d} # 1.17%
expect:
  covenants:
    design-match: 8d # 1 + 7
    dark-or-narrow: 8d
    bit-errors: 3d # the first day's errors are counted at its end
