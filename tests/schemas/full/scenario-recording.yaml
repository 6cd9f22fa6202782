fabric:
  recording: recorded/fabric.ibnetdiscover
  design: recorded/cabling-as-found.csv
  schedule: recorded/schedule.csv
  site: recorded/site.yaml
  mapping: mapping.csv
  columns: columns.yaml
