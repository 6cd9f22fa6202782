# What each kind of repair takes. Every figure is an assumption of this project, not a quotation or
# a measurement: give your own in a file of this form, with only the values that differ.
format: 1
currency: USD
hourly_rate: 150

# hours:      of one person's work, with the walk to the rack and the check afterwards; waiting for
#             parts, a vendor or a maintenance window is not counted
# parts:      what is used up on average, in the currency
# first_time: the chance that the first try works
acts:
  # Cables. `mend-link` is to clean and reseat, and now and then to fit a new cable or optic.
  swap-cables: {hours: 0.5, parts: 0, first_time: 95%}
  move-cable: {hours: 0.5, parts: 0, first_time: 95%}
  remove-cable: {hours: 0.25, parts: 0, first_time: 99%}
  mend-link: {hours: 0.75, parts: 300, first_time: 80%}
  clean-link: {hours: 0.5, parts: 5, first_time: 75%}
  replace-module: {hours: 0.75, parts: 1200, first_time: 90%}

  # Devices. Most lost switches need power or a restart, and a few need replacing.
  restore-switch: {hours: 4, parts: 6000, first_time: 85%}
  replace-power-supply: {hours: 0.5, parts: 600, first_time: 95%}
  replace-fan: {hours: 0.5, parts: 200, first_time: 95%}
  restore-airflow: {hours: 2, parts: 100, first_time: 70%}
  update-firmware: {hours: 0.5, parts: 0, first_time: 95%}

  # Settings, which are changed from a desk.
  configure-port: {hours: 0.25, parts: 0, first_time: 95%}
  configure-device: {hours: 0.5, parts: 0, first_time: 95%}
  configure-fabric: {hours: 2, parts: 0, first_time: 90%}
  reset-adapter: {hours: 0.5, parts: 300, first_time: 80%}
  configure-manager: {hours: 1, parts: 0, first_time: 90%}
  start-manager: {hours: 2, parts: 0, first_time: 90%}

  # Paperwork. A vendor's or an escrow agent's fees are not known, and are left at 0.
  amend-schedule: {hours: 0.25, parts: 0, first_time: 100%}
  amend-contract: {hours: 4, parts: 0, first_time: 80%}
  write-document: {hours: 8, parts: 0, first_time: 100%}
  escrow-package: {hours: 4, parts: 0, first_time: 100%}
