# SPDX-License-Identifier: GPL-2.0-only
# Alerts on the metrics of "perf iostat --prometheus", which perf-iostat(1) describes.
# Add this file to rule_files in prometheus.yml. It expects a scrape at least once a minute.
groups:
  - name: pcie
    rules:
      # This takes the verdict and not the link's speed, because a healthy GPU slows its link
      # when idle, and a gigabit NIC may have lanes to spare. The range bridges pauses in the load.
      - alert: PCIeLinkDegraded
        expr: max_over_time(pcie_finding{id="degraded-link"}[5m])
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A PCIe link of {{ $labels.address }} on {{ $labels.instance }} trained low.
          description: >-
            The link runs below what both of its ends can do, and that limits the device.
            For the cause and a remedy, run: perf-iostat --explain {{ $labels.address }}

      # One corrected error does no harm, and leaves the range before the alert can fire.
      - alert: PCIeLinkErrors
        expr: max_over_time(pcie_finding{id="link-errors"}[10m])
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A PCIe link of {{ $labels.address }} on {{ $labels.instance }} keeps having errors.
          description: >-
            The kernel log has their kind.
            For the function that reports them, run: perf-iostat --explain {{ $labels.address }}

      - alert: PCIeUncorrectableError
        expr: sum without (severity) (increase(pcie_aer_errors_total{severity!="correctable"}[15m])) > 0
        labels:
          severity: critical
        annotations:
          summary: An uncorrectable PCIe error has hit {{ $labels.address }} on {{ $labels.instance }}.
          description: >-
            A function at, above or below that address reported it, and data may have been lost.
            The kernel log has its kind.

      # A burst may fill a link. The alert is for one that is full for most of the time.
      - alert: PCIeLinkFull
        expr: rate(pcie_link_full_seconds_total[5m]) > 0.75
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The PCIe link below {{ $labels.port }} on {{ $labels.instance }} stays full.
          description: >-
            It is full for {{ $value | humanizePercentage }} of the time, in the direction
            {{ $labels.direction }}.
            For the devices that fill it, run: perf-iostat --explain {{ $labels.port }}

      # A collector that starts without the PMU, as after a kernel update that its driver missed,
      # does not know of it. The second part finds the addresses that a PMU counted before that.
      - alert: PCIePMUGone
        expr: |
          count without (address) (
            pcie_pmu_up == 0
            or
            (last_over_time(pcie_pmu_up[6h]) unless ignoring (pmu) pcie_pmu_up)
              and ignoring (pmu, source) pcie_source_info{source="kernel"}
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The PCIe PMU {{ $labels.pmu }} on {{ $labels.instance }} is gone.
          description: >-
            Its driver is missing, it has stopped counting, or its counts are wrong. Only disks
            and network interfaces are still counted. See the kernel log, and run: perf-iostat list

      # This compares no clocks, since the machine's may differ from Prometheus's. The long range
      # remembers a collector that has taken its file away. A machine that is down is left out.
      - alert: PCIeCollectorStale
        expr: |
          last_over_time(pcie_last_update_timestamp_seconds[6h])
            unless changes(pcie_last_update_timestamp_seconds[5m]) > 0
            unless on (job, instance) up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The PCIe metrics of {{ $labels.instance }} are out of date.
          description: >-
            The collector has stopped, or cannot write its file, so the other PCIe alerts are blind.
            For its messages, run: journalctl -u perf-iostat
