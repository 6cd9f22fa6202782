description: The takeover package ages, and benchmark runs are late after that and after six months
fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}
start: 2027-01-01
duration: 220d
benchmarks: [2027-02-08]
faults:
  - {kind: stale-runbook, age: 88d, repair: 10d}
expect:
  covenants:
    takeover-age: 2027-01-04 # 91 days old
    benchmark-run: [2027-02-04, 2027-08-09] # a day past 30 days after that, and 6 months after the run
