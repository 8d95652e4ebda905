# For `promtool test rules`. A series has one value a minute.
rule_files: [../../samples/prometheus-alerts.yml]
tests:
  - name: a warning fires for its own JVM, and ends when that dies
    interval: 1m
    input_series:
      - {series: 'jfrframes_watch_timestamp_seconds{app="shop"}', values: 0+60x30}
      - {series: 'jfrframes_up{app="shop", jvm_id="a"}', values: 1x15 stale}
      - {series: 'jfrframes_up{app="shop", jvm_id="b"}', values: 1x30}
      - series: 'jfrframes_finding{app="shop", jvm_id="a", code="slow-io", severity="warning"}'
        values: 1x15 stale
      - series: 'jfrframes_finding{app="shop", jvm_id="a", code="deadlock", severity="warning"}'
        values: 1x15 stale
      - series: 'jfrframes_finding{app="shop", jvm_id="b", code="slow-io", severity="warning"}'
        values: 1x5 0x24
      - series: 'jfrframes_finding{app="shop", jvm_id="b", code="idle", severity="note"}'
        values: 1x30
    promql_expr_test:
      - expr: &firing count by (alertname, jvm_id, code, severity) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - labels: '{alertname="JvmWarning", jvm_id="a", code="slow-io", severity="warning"}'
            value: 1
          - labels: '{alertname="JvmFailing", jvm_id="a", code="deadlock", severity="critical"}'
            value: 1
      - {expr: *firing, eval_time: 16m, exp_samples: []}

  - name: a stopped watcher is the only alert, though its file stays
    interval: 1m
    input_series:
      - {series: 'jfrframes_watch_timestamp_seconds{app="shop"}', values: 0+60x15 900x15}
      - {series: 'jfrframes_watch_timestamp_seconds{app="bank"}', values: 0+60x30}
      - {series: 'jfrframes_up{app="shop", jvm_id="a"}', values: 1x30}
      - {series: 'jfrframes_up{app="shop", jvm_id="b"}', values: 0x30}
      - series: 'jfrframes_finding{app="shop", jvm_id="a", code="slow-io", severity="warning"}'
        values: 1x30
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples: [{labels: '{alertname="JvmWatcherStopped", severity="warning"}', value: 1}]

  - name: a JVM that stops recording is not judged by its last figures
    interval: 1m
    input_series:
      - {series: 'jfrframes_watch_timestamp_seconds{app="shop", instance="web1"}', values: 0+60x30}
      - {series: 'jfrframes_up{app="shop", instance="web1", jvm_id="a"}', values: 1x11 0x8 stale}
      - series: >-
          jfrframes_finding{app="shop", instance="web1", jvm_id="a", code="slow-io", severity="warning"}
        values: 1x20 stale
    alert_rule_test:
      - alertname: JvmWarning
        eval_time: 11m
        exp_alerts:
          - exp_labels: {app: shop, instance: web1, jvm_id: a, code: slow-io, severity: warning}
            exp_annotations:
              summary: "shop on web1: slow-io"
              description: For the cause, run jfrframes --window 5m on the folder a.
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="JvmNotRecording", jvm_id="a", severity="warning"}', value: 1}
      - {expr: *firing, eval_time: 21m, exp_samples: []}
