format: 1
from: {device: Host, port: NIC, type: Model, rack: Cabinet, guid: Id}
to: {device: Switch, port: Socket}
speed: Rate
width: Lanes
cable: Part
protocol: Network
length: Run
first_row: 2
hosts: [gpu-*]
switches: leaf-*
adapters: {1: mlx5_0}
