description: An adapter that two files each saw in part is not miswired
fabric: {preset: v100-edr, nodes: 5}
seed: 117
duration: 2d
untidy: true
evidence: [ibnetdiscover, ibqueryerrors, ibstat]
expect: {findings: {}}
