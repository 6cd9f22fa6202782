#!/usr/bin/env bash
# Prometheus's own checker accepts the metrics, whatever the devices are called.
# shellcheck source=tests/support/serve.sh
source "$(dirname "$0")/../support/serve.sh"

if ! command -v promtool >/dev/null; then
    echo "skipped: no promtool"
    exit 77
fi

printf 'fabric: {preset: h100-ndr, nodes: 2}\nfaults: [{kind: dark, ports: [gpu-002 mlx5_4]}]\n' >small.yaml
serve small.yaml
get /metrics --fail >scrape
stop_serving
promtool check metrics <scrape
same "$(grep -c '^infiniband_device_info.*kind="adapter"' scrape)" 15
same "$(grep -c '^infiniband_port_up{.*name="gpu-00.*} 1$' scrape)" 15
same "$(grep -v '^#' scrape | sed 's/ [^ ]*$//' | sort | uniq -d)" ""

ibtwin export small.yaml -o site >/dev/null
sed 's/gpu-001 /a\\"},b="é /' site/fabric.ibnetdiscover >odd.txt
serve odd.txt
get /metrics --fail >scrape
stop_serving
promtool check metrics <scrape
says scrape 'name="a\\\"},b=\"é mlx5_0"'
