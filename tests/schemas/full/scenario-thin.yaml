fabric: {preset: h100-ndr, nodes: 2, oversubscription: "2:1"}
duration: 1h
untidy: [busy-replies]
evidence: trace
expect: {promises: kept}
