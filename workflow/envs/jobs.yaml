# What the jobs need, for `snakemake --sdm conda`. A test holds these pins to environment.yml's.
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11,<3.14
  - pip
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
  - h5netcdf==1.8.1
  - h5py==3.16.0
  - xarray==2026.9.0
  - ipykernel==7.4.0
  - jinja2==3.1.6
  - nbclient==0.11.0
  - nbformat==5.11.1
  - pygments==2.21.0
  - sympy==1.14.0
  - pip:
      - fastjsonschema==2.22.2
      - pyreadstat==1.3.9
      - latex2mathml==3.81.1
      - mistune==3.4.0
      - pylatexenc==2.11
