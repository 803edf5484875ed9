# The direct dependencies of both routes. requirements.lock follows from them; see docs/developing.md.
name: testimator
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11,<3.14
  - pip
  # The library
  - beautifulsoup4==4.15.0
  - matplotlib-base==3.11.2
  - numba==0.68.0
  - numpy==2.4.6
  - pandas==3.0.6
  - pyarrow==25.0.0
  - python-calamine==0.6.1
  - pyyaml==6.0.3
  - scipy==1.17.1
  - tqdm==4.70.1
  # Its extras, for SPSS and netCDF files
  - h5netcdf==1.8.1
  - h5py==3.16.0
  - xarray==2026.9.0
  # The workflow
  - ipykernel==7.4.0
  - jinja2==3.1.6
  - jupyterlab==4.6.4
  - nbclient==0.11.0
  - nbformat==5.11.1
  - pygments==2.21.0
  - sympy==1.14.0
  # Tests and benchmarks
  - hypothesis==6.170.1
  - mpmath==1.3.0
  - mypy==2.3.0
  - openpyxl==3.1.5
  - polars==1.44.2
  - pytest==9.1.1
  - pytest-xdist==3.8.0
  - ruff==0.16.9
  - statsmodels==0.15.0
  - pip:
      - snakemake[reports]==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - snakefmt==2.1.0
      - fastjsonschema==2.22.2
      - latex2mathml==3.81.1
      - mistune==3.4.0
      - pylatexenc==2.11
      - pyreadstat==1.3.9
      - flit-core==4.2.0
      - -e .
