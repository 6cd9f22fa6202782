fabric: {from: recorded/fabric.ibnetdiscover, design: recorded/cabling-as-found.csv, columns: columns.yaml}
duration: 1h
