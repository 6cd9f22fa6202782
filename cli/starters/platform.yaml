# A kind of server, for the NCCL model. docs/nccl-model.md is the reference.
format: 1
name: my-cluster

# Start from a shipped platform: v100-edr, a100-hdr, h100-ndr, h200-ndr, h800-ndr, b200-ndr,
# b300-xdr, gb200-nvl72, gb300-nvl72, h100-roce or b300-roce.
# Without `extends`, the next three keys are required.
extends: h100-ndr
# generation: hopper   # volta, ampere, hopper or blackwell: which of NCCL's tables apply
# speed: NDR           # of each GPU's adapter: EDR, HDR, NDR or XDR
# nvlink_GBps: 370.8   # one GPU, one way, as NCCL counts it: 18 links of 20.6 GB/s
# gpus_per_host: 8
# hosts_per_domain: 1       # that NVLink joins: 18 in an NVL72 rack
# gpus_per_pcie_switch: 1   # 2 if `nvidia-smi topo -m` shows PIX or PXB from a GPU to two adapters
# ports_per_adapter: 1      # 2 if each adapter is split into two ports of that speed
# ethernet: false           # true for RoCE, which has no SHARP

# How this site differs from a well-tuned one. A calibration fits these to an nccl-tests log.
site:
  network: 1     # factor on what each link delivers
  nvlink: 1      # factor on what NVLink delivers
  ring: 1        # factor on the most that a node's rings move between nodes
  nvls_tree: 1   # factor on the most that NVLSTree moves on 3 or more nodes
  latency: 1     # factor on the latency of every step
  launch: 1      # factor on the time that a host takes to issue an operation
