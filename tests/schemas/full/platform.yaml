format: 1
name: ours
generation: hopper
speed: NDR
nvlink_GBps: 370.8
gpus_per_host: 8
hosts_per_domain: 1
gpus_per_pcie_switch: 2
ports_per_adapter: 2
ethernet: true
site: {network: 0.9, nvlink: 1, ring: 1, nvls_tree: 1, latency: 2, launch: 1}
