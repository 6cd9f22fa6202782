description: Faults that are repaired on their sixth day trip no seven-day covenant
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 2}
duration: 30d
benchmarks: [1d]
faults:
  - {kind: dark, tier: uplink, count: 3, at: 2d12h, repair: 8d6h}
  - {kind: rail-swap, unit: 1, rails: [3, 4], count: 2, at: 11d12h, repair: 17d6h}
  - {kind: half-width, tier: uplink, count: 3, at: 19d12h, repair: 25d6h}
expect:
  covenants:
    design-match: kept
    dark-or-narrow: kept
    bit-errors: kept
    serial-changes: kept
    configuration-drift: kept
    takeover-age: kept
    benchmark-run: kept
    benchmark-result: kept
