# ./run --profile profiles/slurm
# Add your site's settings under default-resources, such as slurm_partition and slurm_account.
executor: slurm
jobs: 100
latency-wait: 60
default-resources:
  mem_mb: 1000 # A shard's size is fixed, so these hold for any number of replicates.
  runtime: 10
