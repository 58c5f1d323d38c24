# SPDX-License-Identifier: GPL-2.0-only
# For "promtool test rules", beside packaging/monitoring/alerts.yml. A value is a minute.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: A link is degraded for half an hour, with a pause in its load. Another is for a moment.
    interval: 1m
    input_series:
      - series: pcie_finding{instance="a", address="0000:01:00.0", id="degraded-link"}
        values: 1x14 stale _x2 1x11 stale
      - series: pcie_finding{instance="a", address="0000:02:00.0", id="degraded-link"}
        values: 1x1 stale
      - series: pcie_finding{instance="a", address="0000:03:00.0", id="slow-slot"}
        values: 1x40
    alert_rule_test:
      - {alertname: PCIeLinkDegraded, eval_time: 9m}
      - &degraded
        alertname: PCIeLinkDegraded
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, address: "0000:01:00.0", id: degraded-link}
            exp_annotations:
              summary: A PCIe link of 0000:01:00.0 on a trained low.
              description: >-
                The link runs below what both of its ends can do, and that limits the device.
                For the cause and a remedy, run: perf-iostat --explain 0000:01:00.0
      - {<<: *degraded, eval_time: 17m}
      - {<<: *degraded, eval_time: 20m}
      - {alertname: PCIeLinkDegraded, eval_time: 36m}

  - name: One link has an error every eight minutes, and another has one error.
    interval: 1m
    input_series:
      - series: pcie_finding{instance="a", address="0000:01:00.0", id="link-errors"}
        values: 1 stale _x6 1 stale _x6 1 stale _x6 1 stale
      - series: pcie_finding{instance="a", address="0000:02:00.0", id="link-errors"}
        values: 1x1 stale
    alert_rule_test:
      - {alertname: PCIeLinkErrors, eval_time: 11m}
      - &errors
        alertname: PCIeLinkErrors
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, address: "0000:01:00.0", id: link-errors}
            exp_annotations:
              summary: A PCIe link of 0000:01:00.0 on a keeps having errors.
              description: >-
                The kernel log has their kind.
                For the function that reports them, run: perf-iostat --explain 0000:01:00.0
      - {<<: *errors, eval_time: 23m}
      - {alertname: PCIeLinkErrors, eval_time: 36m}

  - name: One uncorrectable error fires at once. Corrected ones and a restart of the count do not.
    interval: 1m
    input_series:
      - series: pcie_aer_errors_total{instance="a", address="0000:00:01.0", severity="fatal"}
        values: 0x4 1x30
      - series: pcie_aer_errors_total{instance="a", address="0000:00:02.0", severity="correctable"}
        values: 0+9x35
      - series: pcie_aer_errors_total{instance="a", address="0000:00:02.0", severity="nonfatal"}
        values: 3x3 0x30
    alert_rule_test:
      - {alertname: PCIeUncorrectableError, eval_time: 4m}
      - alertname: PCIeUncorrectableError
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, address: "0000:00:01.0"}
            exp_annotations:
              summary: An uncorrectable PCIe error has hit 0000:00:01.0 on a.
              description: >-
                A function at, above or below that address reported it, and data may have been lost.
                The kernel log has its kind.
      - {alertname: PCIeUncorrectableError, eval_time: 21m}

  - name: One link stays full. Another is full for half of the time, and a third for five minutes.
    interval: 1m
    input_series:
      - series: pcie_link_full_seconds_total{instance="a", port="0000:00:01.0", direction="to_host"}
        values: 0+54x20 1080x10
      - series: pcie_link_full_seconds_total{instance="a", port="0000:00:02.0", direction="to_host"}
        values: 0+30x30
      - series: pcie_link_full_seconds_total{instance="a", port="0000:00:03.0", direction="to_host"}
        values: 0x9 0+60x5 300x15
    alert_rule_test:
      - {alertname: PCIeLinkFull, eval_time: 10m}
      - alertname: PCIeLinkFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, port: "0000:00:01.0", direction: to_host}
            exp_annotations:
              summary: The PCIe link below 0000:00:01.0 on a stays full.
              description: >-
                It is full for 90% of the time, in the direction to_host.
                For the devices that fill it, run: perf-iostat --explain 0000:00:01.0
      - {alertname: PCIeLinkFull, eval_time: 23m}

  - name: A PMU of two ports goes, and is missing after a reboot. Another is only bound anew.
    interval: 1m
    input_series:
      - series: pcie_pmu_up{instance="a", address="0000:00:01.0", pmu="first"}
        values: 1x4 0x9 stale _x14 1x9
      - series: pcie_pmu_up{instance="a", address="0000:00:02.0", pmu="first"}
        values: 1x4 0x9 stale _x14 1x9
      - series: pcie_source_info{instance="a", address="0000:00:01.0", source="kernel"}
        values: _x5 1x24 stale
      - series: pcie_pmu_up{instance="a", address="0000:00:03.0", pmu="second"}
        values: 1x6 0x1 1x30
      # The only device of this PMU is removed, and this machine never had a PMU.
      - series: pcie_pmu_up{instance="a", address="0000:00:04.0", pmu="third"}
        values: 1x2 stale
      - series: pcie_source_info{instance="b", address="0000:00:04.0", source="kernel"}
        values: 1x40
    alert_rule_test:
      - {alertname: PCIePMUGone, eval_time: 9m}
      - &gone
        alertname: PCIePMUGone
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, pmu: first}
            exp_annotations:
              summary: The PCIe PMU first on a is gone.
              description: >-
                Its driver is missing, it has stopped counting, or its counts are wrong. Only disks
                and network interfaces are still counted. See the kernel log, and run: perf-iostat list
      - {<<: *gone, eval_time: 16m}
      - {<<: *gone, eval_time: 29m}
      - {alertname: PCIePMUGone, eval_time: 31m}

  - name: A file stands still, and one is gone. One machine's clock is wrong, and another is down.
    interval: 1m
    input_series:
      - series: pcie_last_update_timestamp_seconds{instance="stuck"}
        values: 0+60x5 300x14 1260+60x5
      - series: pcie_last_update_timestamp_seconds{instance="stopped"}
        values: 0+60x5 stale _x14 1260+60x5
      - series: pcie_last_update_timestamp_seconds{instance="late"}
        values: -9000+60x30
      - series: pcie_last_update_timestamp_seconds{instance="down"}
        values: 0+60x5 stale
      - series: up{instance="down"}
        values: 1x5 0x25
    alert_rule_test:
      - {alertname: PCIeCollectorStale, eval_time: 13m}
      - alertname: PCIeCollectorStale
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, instance: stuck}
            exp_annotations:
              summary: The PCIe metrics of stuck are out of date.
              description: &stale >-
                The collector has stopped, or cannot write its file, so the other PCIe alerts are blind.
                For its messages, run: journalctl -u perf-iostat
          - exp_labels: {severity: warning, instance: stopped}
            exp_annotations:
              summary: The PCIe metrics of stopped are out of date.
              description: *stale
      - {alertname: PCIeCollectorStale, eval_time: 23m}
