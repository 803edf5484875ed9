cores: all
keep-going: true
rerun-incomplete: true
scheduler: greedy
default-resources:
  mem_mb: 1000
  disk_mb: 1000
  runtime: 10
