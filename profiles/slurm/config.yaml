# ./run --profile profiles/slurm
# Add your site's settings under default-resources, such as slurm_partition and slurm_account.
executor: slurm
jobs: 100
latency-wait: 60
