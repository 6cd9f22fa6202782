# A site file: what the borrower declares, and the inspector's own judgement.
# Put it in the evidence folder, or pass it with --site. Whatever is left out is "not assessed",
# so fill in only what you have seen on paper.
format: 1
name:                          # the report's title
platform:                      # the servers, from `ibtwin list presets`; else guessed from the links

# What each host is for, if its name and adapters mislead: compute, storage or management.
hosts:
  # - {names: 'ufm*', role: management}
  # - {names: 'gpu-*', role: compute, gpus: 8}

# What the borrower says that the fabric is.
claims:
  # tiers: 2
  # oversubscription: "1:1"
  # bisection_Tbps: 102.4      # each way
  # rail_optimized: true
  # sharp: true
  # routing: adaptive          # or an engine as opensm.conf names it
  # master: ufm-1              # where the subnet manager that should lead runs
  # all_reduce_GBps: {64: 380, 2048: 360}    # bus bandwidth, by the job's GPU count

# The fabric manager's licence.
licence:
  # product: UFM Enterprise
  # holder: the borrower
  # assignable: false          # may it pass to a new operator after a default?
  # support_assignable: true   # and may the support contract?
  # expires: 2027-06-30        # or never
  # nodes: 256                 # or unlimited

# The package that a new operator would be given, with the date of each document.
takeover:
  # escrowed: true             # does a third party hold it?
  # updated:
  #   topology: 2026-09-01
  #   configuration: 2026-09-01
  #   firmware: 2026-09-01
  #   runbooks: 2026-09-01

# What must be done before money is lent. `ibtwin inspect --since` says whether it has been.
closing:
  # fix: [miswired, dark]      # rules, from `ibtwin list rules`
  # bandwidth: 95%             # of design, in a measured all-reduce

# What has passed between borrower and lender since closing, for `ibtwin monitor`. Times are UTC.
monitoring:
  # from: 2026-11-01           # the day on which the covenants begin
  # change_windows:
  #   - {from: 2026-12-05, to: 2026-12-06, devices: leaf-*, reason: Firmware upgrade.}
  # serial_changes:
  #   - {serial: MT2440FT01234, replaces: MT2312FT00077, reported: 2027-01-12}
  # explanations:              # of changes outside any window
  #   - {seen: 2027-02-03, given: 2027-02-05, reason: An emergency patch.}
  # takeover_refreshes: [2026-03-15, 2026-06-10]    # those before takeover.updated
  # holidays: [2026-12-25]     # not counted as business days

# The three lists below change the score. Reports show each entry, and the score without them.
# In `devices` and `subject`, * and ? are wildcards, and a host's name stands for its adapters.
# Exclusions and waivers apply only when this file is named with --site.

exclusions:
  # - devices: storage-*
  #   reason: The storage servers are not part of the collateral.

waivers:
  # - rule: reduced-width
  #   subject: leaf-3 port 34  # leave it out to waive the whole rule
  #   reason: The replacement optic is on order.
  #   author: the lead inspector
  #   expires: 2026-12-31      # held against the evidence's date

findings:
  # - title: Fibres bent past their radius in row C
  #   detail: Seen in racks C4 and C5 during the walk-through.
  #   author: the lead inspector
  #   layer: cabling           # inventory, cabling, health, configuration or takeover
  #   severity: medium         # high, medium or low
  #   points: 2
