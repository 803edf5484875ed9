cores: all
keep-going: true
rerun-incomplete: true
scheduler: greedy
latency-wait: 1
default-resources:
  mem_mb: 1000
  disk_mb: 1000
  runtime: 10
