# Alerts on what `jfrframes --watch` writes. Name this file under `rule_files` in prometheus.yml.
groups:
  - name: jfrframes
    rules:
      # The node exporter serves a file for ever, so a stopped watcher's last word must not count.
      # Keep these 120 s well above --refresh.
      - record: jvm_id:jfrframes_up:fresh
        expr: jfrframes_up and ignoring (jvm_id) (time() - jfrframes_watch_timestamp_seconds < 120)

      - alert: JvmFailing
        expr: |
          jfrframes_finding{severity="warning", code=~"deadlock|heap-full"} > 0
            and ignoring (code, severity) jvm_id:jfrframes_up:fresh == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.app }} on {{ $labels.instance }}: {{ $labels.code }}"
          description: "For the cause, run jfrframes --window 5m on the folder {{ $labels.jvm_id }}."

      # Longer than a window of 5m, so that one bad moment does not fire it.
      - alert: JvmWarning
        expr: |
          jfrframes_finding{severity="warning", code!~"deadlock|heap-full"} > 0
            and ignoring (code, severity) jvm_id:jfrframes_up:fresh == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.app }} on {{ $labels.instance }}: {{ $labels.code }}"
          description: "For the cause, run jfrframes --window 5m on the folder {{ $labels.jvm_id }}."

      - alert: JvmNotRecording
        expr: jvm_id:jfrframes_up:fresh == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.app }} on {{ $labels.instance }} hangs, or its recording has ended"

      - alert: JvmWatcherStopped
        expr: time() - jfrframes_watch_timestamp_seconds >= 120
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "jfrframes no longer watches {{ $labels.app }} on {{ $labels.instance }}"
