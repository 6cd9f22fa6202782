<?xml version="1.0" ?>
<nvidia_smi_log>
  <gpu id="00000008:01:00.0">
    <product_name>NVIDIA GB200</product_name>
    <platformInfo><chassis_serial_number>1820000000007</chassis_serial_number></platformInfo>
    <fabric>
      <state>Completed</state><status>Success</status><cliqueId>1</cliqueId>
      <clusterUuid>00000000-0000-0000-0000-000000000007</clusterUuid>
      <health><summary>Healthy</summary><bandwidth>Full</bandwidth></health>
    </fabric>
  </gpu>
</nvidia_smi_log>
