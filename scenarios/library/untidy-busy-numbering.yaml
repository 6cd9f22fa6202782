description: A host with its own numbering, in a fabric that was read in part, is not miswired
fabric: {preset: b300-xdr, nodes: 5}
seed: 72
duration: 2d
untidy: true
evidence: [ibnetdiscover]
expect: {findings: {}}
