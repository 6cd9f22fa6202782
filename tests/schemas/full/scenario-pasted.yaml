fabric:
  pasted: |
    Switch: 0x0000a00000000010 leaf-1:
       1    1[  ] ==( 4X 106.25 Gbps     Active/  LinkUp)==>    2    1[  ] "node-1 mlx5_0" ( )
